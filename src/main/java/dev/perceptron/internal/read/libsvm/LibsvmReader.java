package dev.perceptron.internal.read.libsvm;

import dev.perceptron.data.Columns;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Labels;
import dev.perceptron.internal.features.Numbers;
import dev.perceptron.internal.features.Origins;
import dev.perceptron.internal.read.Chunks;
import dev.perceptron.internal.read.Messages;
import dev.perceptron.internal.read.ReadContext;
import dev.perceptron.internal.read.TextInput;
import dev.perceptron.internal.rows.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringTokenizer;

/** The reader of LIBSVM files, whose lines are {@code label index:value ...}. Indices are not shifted to start at 0. */
public final class LibsvmReader {
    private static final int SAMPLE_LINES = 200;

    private final TextInput text;
    private final ReadContext context;
    private final List<List<String>> sample;
    private int width = 1;
    private long beyondModel;

    public LibsvmReader(TextInput text, ReadContext context) {
        this.text = text;
        this.context = context;
        sample = sample(text.head());
    }

    /** Returns up to four words from the start of each of the first lines, ignoring comments. */
    private static List<List<String>> sample(String head) {
        List<List<String>> sample = new ArrayList<>();
        for (String line : head.lines().limit(SAMPLE_LINES).toList()) {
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

    /**
     * Returns whether the file looks like LIBSVM, going by the first line that is not a comment, a lone label or a
     * header of counts. Similar formats such as Vowpal Wabbit's are accepted too, so that the parser can give a
     * specific error.
     */
    public boolean recognises() {
        Columns expected = context.expected;
        if (expected instanceof Columns.Table table
                && table.columns().stream()
                        .anyMatch(
                                column -> column.role() == Columns.Role.WORDS || column.role() == Columns.Role.TIME)) {
            return false; // for such a model, a line like "5 10:30" is text or a time
        }
        boolean isFirst = true;
        for (List<String> words : sample) {
            if (words.isEmpty()) {
                continue;
            }
            boolean hasDelimiter = words.get(0).contains(";")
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
                                        || (!hasDelimiter
                                                && (words.size() == 2
                                                        || words.get(2).startsWith("|"))));
            } else if (hasDelimiter) {
                return false;
            }
            isFirst = false;
        }
        return expected instanceof Columns.Indexed
                && text.head().lines().noneMatch(line -> line.strip().contains(" "));
    }

    /** Returns whether a line is two or three whole numbers, like the header in which some files give their size. */
    private static boolean areCounts(List<String> words) {
        return words.size() > 1
                && words.size() < 4
                && words.stream().allMatch(word -> word.chars().allMatch(c -> Numbers.isDigit(c)));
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
     * Returns whether lines start with {@code label:weight}, rather than with the first entry of an unlabelled row.
     *
     * <p>They do if some first word cannot be an entry, because its prefix is not an index or is repeated by the second
     * word. They also do if the model was trained on weighted labels and the prefixes include one of them; if labels
     * are optional and that evidence is weak, this throws. Finally, they do if labels are required, no line has a plain
     * label, and the prefixes are exactly 0 and 1.
     */
    private boolean startsWithWeights(int skipped) throws BadFileException {
        Set<String> prefixes = new HashSet<>();
        boolean hasPlainLabel = false;
        for (List<String> words : sample.subList(skipped, sample.size())) {
            if (!words.isEmpty() && (!words.get(0).contains(":") || words.get(0).startsWith("qid:"))) {
                hasPlainLabel = true;
            } else if (!words.isEmpty()) {
                String prefix = beforeColon(words.get(0));
                if (Numbers.whole(prefix, 9) < 0 || (words.size() > 1 && prefix.equals(beforeColon(words.get(1))))) {
                    return true;
                }
                prefixes.add(Labels.canonical(prefix));
            }
        }
        boolean needsLabels = context.options.wantsLabels() && context.needsLabels;
        List<String> modelLabels =
                context.expected instanceof Columns.Indexed indexed ? indexed.weightedLabels() : List.of();
        if (Collections.disjoint(prefixes, modelLabels)) {
            return needsLabels && !hasPlainLabel && prefixes.equals(Set.of("0", "1"));
        } else if (!needsLabels
                && (!modelLabels.containsAll(prefixes)
                        || (prefixes.size() == 1 && sample.size() > 1 && !hasPlainLabel))) {
            throw context.error(
                    "the model's file had label:weight, and here the lines could also start with a feature; say `label first`, or start a line without a label with ?");
        }
        return true;
    }

    private static String beforeColon(String word) {
        return word.substring(0, Math.max(0, word.indexOf(':')));
    }

    public Columns read() throws IOException {
        int first = 0;
        while (first < sample.size() - 1 && sample.get(first).isEmpty()) {
            first++;
        }
        int skipped = first + 1 < sample.size() && areCounts(sample.get(first)) ? first + 1 : 0;
        if (skipped > 0) {
            context.note("skipped the line of counts at the top");
        }
        boolean hasWeights = context.options.label != null || startsWithWeights(skipped);
        if (hasWeights && context.options.label == null) {
            context.note("read the first word of each line as label:weight");
        }
        if (context.expected != null) {
            // This throws if the model has an origin for any feature, which LIBSVM rows do not support.
            new Origins(context.expected).subtractFrom(new Row(), feature -> true);
        }
        new Chunks<>(context, () -> new LibsvmParser(context, hasWeights), this::merge)
                .read(text, skipped + 1L, footer -> false);
        Columns columns = context.expected == null
                ? new Columns.Indexed(width, hasWeights ? Labels.sorted(context.labels.names()) : List.of())
                : context.expected;
        if (beyondModel > 0) {
            context.note(Messages.count(beyondModel, "value") + " past the model's last index, " + (columns.width() - 1)
                    + ", weigh nothing until the model trains on them");
        }
        context.finish("LIBSVM, highest index " + (width - 1), columns, "");
        return columns;
    }

    private void merge(LibsvmParser parsed, long firstLine) {
        width = Math.max(width, parsed.width);
        beyondModel += parsed.beyondModel;
        context.width = parsed.keepsAll ? width : 0;
    }
}
