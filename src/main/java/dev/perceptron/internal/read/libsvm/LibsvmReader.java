package dev.perceptron.internal.read.libsvm;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.features.Labels;
import dev.perceptron.internal.features.Numbers;
import dev.perceptron.internal.read.Chunks;
import dev.perceptron.internal.read.Cutter;
import dev.perceptron.internal.read.Messages;
import dev.perceptron.internal.read.Reading;
import dev.perceptron.internal.read.TextInput;
import dev.perceptron.internal.rows.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/** Reads lines of {@code label index:value ...}, with indices as written. */
public final class LibsvmReader {
    private static final int SAMPLE_LINES = 200;

    private final TextInput text;
    private final Reading reading;
    private int width = 1;
    private long beyondModel;

    public LibsvmReader(TextInput text, Reading reading) {
        this.text = text;
        this.reading = reading;
    }

    /** Returns the first three words of each of the first lines, without comments. */
    private static List<List<String>> sample(String head) {
        List<List<String>> sample = new ArrayList<>();
        for (Iterator<String> lines = head.lines().iterator(); lines.hasNext() && sample.size() < SAMPLE_LINES; ) {
            String line = lines.next();
            StringTokenizer words =
                    new StringTokenizer(line.indexOf('#') < 0 ? line : line.substring(0, line.indexOf('#')));
            List<String> first = new ArrayList<>();
            while (first.size() < 4 && words.hasMoreTokens()) {
                first.add(words.nextToken());
            }
            sample.add(first);
        }
        return sample;
    }

    /** Judges by the first line that is more than a comment, a lone label or a line of counts. Near relatives count. */
    public static boolean recognises(String head, @Nullable Columns expected) {
        boolean isFirst = true;
        for (List<String> words : sample(head)) {
            if (words.isEmpty()) {
                continue;
            }
            boolean isCells = words.get(0).contains(";")
                    || words.get(0).contains("|")
                    || words.get(0).contains(",");
            if (isEntry(words.get(0)) && Labels.isNumber(words.get(0).split(":", 2)[0])) {
                return true;
            } else if (words.size() > 1 && !(isFirst && areCounts(words))) {
                boolean thirdIsEntry = words.size() > 2 && isEntry(words.get(2));
                return words.get(1).startsWith("|")
                        ? thirdIsEntry
                        : isEntry(words.get(1))
                                && (thirdIsEntry
                                        || (!isCells && words.size() == 2)
                                        || (!isCells && words.get(2).startsWith("|")));
            } else if (isCells) {
                return false;
            }
            isFirst = false;
        }
        return expected instanceof Columns.Indexed
                && head.lines().noneMatch(line -> line.strip().contains(" "));
    }

    private static boolean areCounts(List<String> words) {
        return words.size() > 1
                && words.size() < 4
                && words.stream().allMatch(word -> word.chars().allMatch(c -> Numbers.isDigit((char) c)));
    }

    private static boolean isEntry(String word) {
        int colon = word.indexOf(':');
        return colon > 0
                && colon == word.lastIndexOf(':')
                && !word.contains(",")
                && !word.contains(";")
                && (word.startsWith("qid:")
                        || Labels.isNumber(word.substring(0, colon))
                        || Labels.isNumber(word.substring(colon + 1)));
    }

    /**
     * Returns whether lines start with {@code label:weight}, and are not rows without a label. They do if some first word
     * cannot be a row's first entry. Where labels are wanted, they also do if the labels would be just 0 and 1.
     */
    private boolean startsWithWeights(List<List<String>> sample) {
        Set<Integer> firsts = new HashSet<>();
        for (List<String> words : sample) {
            if (!words.isEmpty()) {
                int first = index(words.get(0));
                if (!words.get(0).contains(":") || words.get(0).startsWith("qid:")) {
                    return false;
                } else if (first < 0 || (words.size() > 1 && index(words.get(1)) == first)) {
                    return true;
                }
                firsts.add(first);
            }
        }
        return reading.hints.wantsLabels()
                && (reading.expected == null || reading.needsLabels)
                && firsts.equals(Set.of(0, 1));
    }

    private static int index(String word) {
        return Numbers.whole(word.toCharArray(), 0, word.indexOf(':'), 9);
    }

    public Columns read() throws IOException {
        List<List<String>> sample = sample(text.head());
        int first = 0;
        while (first < sample.size() - 1 && sample.get(first).isEmpty()) {
            first++;
        }
        int skipped = first + 1 < sample.size() && areCounts(sample.get(first)) ? first + 1 : 0;
        if (skipped > 0) {
            reading.note("skipped the line of counts at the top");
        }
        boolean hasWeights = startsWithWeights(sample.subList(skipped, sample.size()));
        if (hasWeights) {
            reading.note("read the first word of each line as label:weight");
        }
        new Chunks(text, skipped + 1L, new Cutter(), reading)
                .read(() -> new LibsvmParser(reading, hasWeights), this::merge);
        Columns columns = reading.expected == null ? new Columns.Indexed(width) : reading.expected;
        if (beyondModel > 0) {
            reading.note(Messages.count(beyondModel, "value") + " past the model's last index, " + (columns.width() - 1)
                    + ", weigh nothing");
        }
        reading.finish("LIBSVM, highest index " + (width - 1), columns, "");
        return columns;
    }

    private void merge(LibsvmParser parsed) {
        width = Math.max(width, parsed.width);
        parsed.rows.forEach(row -> {
            if (row.label != Row.NO_LABEL) {
                row.label = reading.code(parsed.spellings.get(row.label).countIn(reading.labels));
            }
            if (reading.expected != null) {
                int entries = row.size();
                row.cut(reading.expected.width());
                beyondModel += entries - row.size();
            }
            reading.emit(row);
        });
    }
}
