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
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.StringTokenizer;

/** Reads lines of {@code label index:value ...}, with indices as written. */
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
    public boolean recognises() {
        Columns expected = context.expected;
        if (expected instanceof Columns.Table table
                && table.columns().stream()
                        .anyMatch(
                                column -> column.role() == Columns.Role.WORDS || column.role() == Columns.Role.TIME)) {
            return false; // a line such as "5 10:30" is one of its records
        }
        boolean isFirst = true;
        for (List<String> words : sample) {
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
                && text.head().lines().noneMatch(line -> line.strip().contains(" "));
    }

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
     * Returns whether lines start with {@code label:weight}, and are not rows without a label. They do if some first word cannot be a row's first entry, or if the model's own file did and they are its labels. In training they also do if the labels would be just 0 and 1.
     */
    private boolean startsWithWeights(int skipped) throws BadFileException {
        Set<String> firsts = new HashSet<>();
        boolean hasPlainLabel = false;
        for (List<String> words : sample.subList(skipped, sample.size())) {
            if (!words.isEmpty() && (!words.get(0).contains(":") || words.get(0).startsWith("qid:"))) {
                hasPlainLabel = true;
            } else if (!words.isEmpty()) {
                String first = beforeColon(words.get(0));
                if (Numbers.whole(first, 9) < 0 || (words.size() > 1 && first.equals(beforeColon(words.get(1))))) {
                    return true;
                }
                firsts.add(Labels.canonical(first));
            }
        }
        boolean needsLabels = context.hints.wantsLabels() && context.needsLabels;
        List<String> trained =
                context.expected instanceof Columns.Indexed indexed ? indexed.weightedLabels() : List.of();
        if (Collections.disjoint(firsts, trained)) {
            return needsLabels && !hasPlainLabel && firsts.equals(Set.of("0", "1"));
        } else if (!needsLabels
                && (!trained.containsAll(firsts) || (firsts.size() == 1 && sample.size() > 1 && !hasPlainLabel))) {
            throw context.bad(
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
        boolean hasWeights = context.hints.label != null || startsWithWeights(skipped);
        if (hasWeights && context.hints.label == null) {
            context.note("read the first word of each line as label:weight");
        }
        if (context.expected != null) {
            new Origins(context.expected)
                    .subtractFrom(new Row(), feature -> true); // refuses a model that needs more than floats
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
