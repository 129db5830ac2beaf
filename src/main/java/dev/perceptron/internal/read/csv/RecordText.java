package dev.perceptron.internal.read.csv;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/**
 * Converts in-memory records to tab-separated text with a header and every cell quoted, so that they go through the
 * same reader as a file.
 */
public final class RecordText {
    private static final int RECORDS_AT_ONCE = 1024;

    private RecordText() {}

    /**
     * Returns the text, generated lazily. The columns are the union of the records' keys. A {@link LinkedHashMap} keeps
     * its key order; other maps' keys are sorted, since their order may differ between JVM processes.
     */
    @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing else
    public static InputStream of(List<? extends Map<String, ?>> records) {
        Set<String> names = new LinkedHashSet<>();
        for (Map<String, ?> record : records) {
            if (!names.containsAll(record.keySet())) {
                names.addAll(record instanceof LinkedHashMap ? record.keySet() : new TreeSet<>(record.keySet()));
            }
        }
        return new SequenceInputStream(new Enumeration<>() {
            private int end;

            @Override
            public boolean hasMoreElements() {
                return end < records.size();
            }

            @Override
            public InputStream nextElement() {
                int start = end;
                end = Math.min(records.size(), start + RECORDS_AT_ONCE);
                return part(records.subList(start, end), names, start == 0);
            }
        });
    }

    private static InputStream part(List<? extends Map<String, ?>> records, Set<String> names, boolean isFirst) {
        StringWriter text = new StringWriter();
        try (CsvWriter csv = CsvWriter.builder()
                .fieldSeparator('\t')
                .quoteStrategy(QuoteStrategies.ALWAYS)
                .build(text)) {
            if (isFirst) {
                csv.writeRecord(names);
            }
            for (Map<String, ?> record : records) {
                csv.writeRecord(names.stream()
                        .map(name -> Objects.toString(record.get(name), ""))
                        .toList());
            }
        } catch (IOException cannotHappen) {
            throw new UncheckedIOException(cannotHappen);
        }
        return new ByteArrayInputStream(text.toString().getBytes(StandardCharsets.UTF_8));
    }
}
