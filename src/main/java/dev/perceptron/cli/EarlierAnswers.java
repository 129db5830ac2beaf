package dev.perceptron.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.perceptron.learn.Model;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Recognises a file that {@code predict} wrote earlier, so that it can be overwritten while a data file cannot. Only
 * the first records are checked. Each must end with one of the model's classes, or with a class and scores or
 * probabilities that agree with it.
 *
 * @param header the headings that the current command writes
 * @param explanationColumns how many of those headings belong to the explanation
 */
record EarlierAnswers(Model model, List<String> header, int explanationColumns) {
    private static final int MAX_RECORDS = 1000;
    private static final int MAX_CELLS = 1_000_000;

    boolean recognises(InputStream content) {
        List<List<String>> records = new ArrayList<>();
        try {
            Iterator<CsvRecord> reader = CsvReader.builder()
                    .ofCsvRecord(new InputStreamReader(content, UTF_8))
                    .iterator();
            while (reader.hasNext() && records.size() < MAX_RECORDS) {
                records.add(withoutExplanation(reader.next().getFields()));
                if (records.size() * records.get(0).size() > MAX_CELLS) {
                    break;
                }
            }
        } catch (CsvParseException notCsv) {
            return false;
        }
        if (records.isEmpty()) {
            return false;
        }
        List<String> first = records.get(0);
        return areAnswers(records, 0)
                || Stream.of(List.<String>of(), AnswerColumns.scoreNames(model), AnswerColumns.probabilityNames(model))
                        .anyMatch(numbers -> isHeader(first, numbers)
                                && areAnswers(records.subList(1, records.size()), first.size() - numbers.size() - 1));
    }

    /**
     * Removes the last {@code explanationColumns} cells of a record if they look like an explanation: they start with
     * the heading "rival", or with a class and a number.
     */
    private List<String> withoutExplanation(List<String> record) {
        int rival = record.size() - explanationColumns;
        boolean hasExplanation = explanationColumns > 0
                && rival > 0
                && (isHeading(record.get(rival), "rival")
                        || (isPrintedNumber(record.get(rival + 1))
                                && model.classes().stream()
                                        .anyMatch(name -> classCell(name).equals(record.get(rival)))));
        return hasExplanation ? record.subList(0, rival) : record;
    }

    /** Returns a class name as a CSV parser reads it back from the output. */
    private static String classCell(String name) {
        return AnswerColumns.sanitise(Text.printable(name));
    }

    /**
     * Returns whether a model of more than two classes could have written these numbers beside class {@code c}. That
     * holds if number {@code c} is the highest. For a calibrated model it also holds if the numbers sum to 1, as
     * probabilities do, or are scores for which the model predicts {@code c}.
     */
    private boolean isConsistent(int c, double[] numbers) {
        return Arrays.stream(numbers).allMatch(number -> number <= numbers[c])
                || (model.calibration().isPresent()
                        && (Math.abs(Arrays.stream(numbers).sum() - 1) < 1e-12
                                || model.classesOf(numbers)[0].equals(
                                        model.classes().get(c))));
    }

    /** Returns whether a record is a header: kept columns, the class, then the headings in {@code numbers}. */
    private boolean isHeader(List<String> record, List<String> numbers) {
        int classColumn = record.size() - numbers.size() - 1;
        if (classColumn < 1 || !isHeading(record.get(classColumn), AnswerColumns.labelName(model))) {
            return false;
        }
        // Kept columns followed only by a class could be a labelled data file. Accept them only if the class heading
        // starts with "predicted ", or the current command would write the same header.
        boolean isUnlikeData = !numbers.isEmpty()
                || record.get(classColumn).startsWith(AnswerColumns.PREDICTED)
                || record.equals(header.stream()
                        .limit(record.size())
                        .map(AnswerColumns::sanitise)
                        .toList());
        return isUnlikeData
                && IntStream.range(0, numbers.size())
                        .allMatch(i -> isHeading(record.get(classColumn + 1 + i), numbers.get(i)));
    }

    private static boolean isHeading(String cell, String name) {
        return cell.equals(AnswerColumns.sanitise(name))
                || (cell.startsWith(AnswerColumns.PREDICTED) && cell.endsWith(name));
    }

    /** Returns whether every record has a class in {@code classColumn}, followed only by numbers that agree with it. */
    private boolean areAnswers(List<List<String>> records, int classColumn) {
        Map<String, Integer> classes = new HashMap<>();
        for (int c = 0; c < model.classes().size(); c++) {
            classes.put(classCell(model.classes().get(c)), c);
        }
        // With two classes, the earlier command may have used any threshold. So require only that some cutoff on the
        // last number separates the first class's records from the second's.
        double highestOfFirst = Double.NEGATIVE_INFINITY;
        double lowestOfSecond = Double.POSITIVE_INFINITY;
        for (List<String> record : records) {
            Integer c = classes.get(record.get(classColumn));
            List<String> cells = record.subList(classColumn + 1, record.size());
            boolean hasValidCount = cells.isEmpty()
                    || cells.size() == model.planes()
                    || cells.size() == model.classes().size();
            if (c == null || !hasValidCount || !cells.stream().allMatch(EarlierAnswers::isPrintedNumber)) {
                return false;
            }
            double[] numbers = cells.stream().mapToDouble(Double::parseDouble).toArray();
            if (model.planes() > 1 && !isConsistent(c, numbers)) {
                return false;
            } else if (model.planes() == 1 && numbers.length > 0) {
                double last = numbers[numbers.length - 1];
                if (c == 0) {
                    highestOfFirst = Math.max(highestOfFirst, last);
                } else {
                    lowestOfSecond = Math.min(lowestOfSecond, last);
                }
            }
        }
        return !records.isEmpty() && highestOfFirst <= lowestOfSecond;
    }

    /** Returns whether a cell is a number in exactly the form in which {@code predict} prints it. */
    private static boolean isPrintedNumber(String cell) {
        return cell.matches("-?\\d+\\.\\d+(E-?\\d+)?")
                && NumberOutput.toString(Double.parseDouble(cell), true).equals(cell);
    }
}
