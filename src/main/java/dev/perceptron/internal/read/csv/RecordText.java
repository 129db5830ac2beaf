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
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Records as a table with tabs, a header, and every cell in quotes, so that they are read exactly as a file would be. */
public final class RecordText {
    private static final int RECORDS_AT_ONCE = 1024;

    private RecordText() {}

    /** The columns are the keys of all records. Only a {@link LinkedHashMap} has an order that stays the same from run to run, so other keys are sorted. */
    public static InputStream of(List<? extends Map<String, ?>> records) {
        Set<String> names = new LinkedHashSet<>();
        for (Map<String, ?> record : records) {
            if (!names.containsAll(record.keySet())) {
                names.addAll(record instanceof LinkedHashMap ? record.keySet() : new TreeSet<>(record.keySet()));
            }
        }
        Iterator<InputStream> parts = IntStream.iterate(
                        0, from -> from < records.size(), from -> from + RECORDS_AT_ONCE)
                .mapToObj(from ->
                        part(records.subList(from, Math.min(records.size(), from + RECORDS_AT_ONCE)), names, from == 0))
                .iterator();
        return new SequenceInputStream(new Enumeration<>() {
            @Override
            public boolean hasMoreElements() {
                return parts.hasNext();
            }

            @Override
            public InputStream nextElement() {
                return parts.next();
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
