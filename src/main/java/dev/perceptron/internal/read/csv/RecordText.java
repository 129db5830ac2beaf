package dev.perceptron.internal.read.csv;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.perceptron.internal.read.BlockStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Converts in-memory records to tab-separated text with a header and every cell quoted, so that they go through the
 * same reader as a file.
 */
public final class RecordText extends BlockStream {
    private static final int RECORDS_AT_ONCE = 1024;

    private final List<? extends Map<String, ?>> records;
    private final Set<String> names = new LinkedHashSet<>();
    private int written;

    private RecordText(List<? extends Map<String, ?>> records) {
        this.records = records;
        for (Map<String, ?> record : records) {
            if (!names.containsAll(record.keySet())) {
                names.addAll(record instanceof LinkedHashMap ? record.keySet() : new TreeSet<>(record.keySet()));
            }
        }
    }

    /**
     * Returns the text, generated lazily. The columns are the union of the records' keys. A {@link LinkedHashMap} keeps
     * its key order; other maps' keys are sorted, since their order may differ between JVM processes.
     */
    public static InputStream of(List<? extends Map<String, ?>> records) {
        return new RecordText(records);
    }

    @Override
    protected @Nullable ByteBuffer nextBlock() throws IOException {
        if (written == records.size()) {
            return null;
        }
        int end = Math.min(records.size(), written + RECORDS_AT_ONCE);
        StringWriter text = new StringWriter();
        try (CsvWriter csv = CsvWriter.builder()
                .fieldSeparator('\t')
                .quoteStrategy(QuoteStrategies.ALWAYS)
                .build(text)) {
            if (written == 0) {
                csv.writeRecord(names);
            }
            for (Map<String, ?> record : records.subList(written, end)) {
                csv.writeRecord(names.stream()
                        .map(name -> Objects.toString(record.get(name), ""))
                        .toList());
            }
        }
        written = end;
        return ByteBuffer.wrap(text.toString().getBytes(StandardCharsets.UTF_8));
    }
}
