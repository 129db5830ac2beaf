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
 * Tells a file that {@code predict} wrote from a file of data, by its first records. In the former, every record ends with one of the
 * model's classes, or with a class and the scores or probabilities from which it follows.
 *
 * @param header the headings that the present call writes
 * @param explaining how many of those are for an explanation
 */
record EarlierAnswers(Model model, List<String> header, int explaining) {
    private static final int MOST_RECORDS = 1000;
    private static final int MOST_CELLS = 1_000_000;

    boolean recognises(InputStream content) {
        List<List<String>> records = new ArrayList<>();
        try {
            Iterator<CsvRecord> all = CsvReader.builder()
                    .ofCsvRecord(new InputStreamReader(content, UTF_8))
                    .iterator();
            while (all.hasNext() && records.size() < MOST_RECORDS) {
                records.add(withoutExplanation(all.next().getFields()));
                if (records.size() * records.get(0).size() > MOST_CELLS) {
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

    /** Cuts off an explanation of the length that the present call writes. It starts with a class and a number, or with their headings. */
    private List<String> withoutExplanation(List<String> record) {
        int rival = record.size() - explaining;
        boolean hasOne = explaining > 0
                && rival > 0
                && (isHeading(record.get(rival), "rival")
                        || (isPrintedNumber(record.get(rival + 1))
                                && model.classes().stream()
                                        .anyMatch(name -> written(name).equals(record.get(rival)))));
        return hasOne ? record.subList(0, rival) : record;
    }

    private static String written(String name) {
        return AnswerColumns.harmless(Text.printable(name));
    }

    /** Returns whether a class of more than two can follow from some numbers: they are probabilities, or scores that lead to it. */
    private boolean follows(int c, double[] numbers) {
        return Arrays.stream(numbers).allMatch(number -> number <= numbers[c])
                || (model.calibration().isPresent()
                        && (Math.abs(Arrays.stream(numbers).sum() - 1) < 1e-12
                                || model.classesOf(numbers)[0].equals(
                                        model.classes().get(c))));
    }

    /** Returns whether a record is the header of some kept columns, the class, and columns of numbers with these names. */
    private boolean isHeader(List<String> record, List<String> numbers) {
        int classColumn = record.size() - numbers.size() - 1;
        if (classColumn < 1 || !isHeading(record.get(classColumn), AnswerColumns.labelName(model))) {
            return false;
        }
        // Kept columns and a class alone look like data, unless the heading says otherwise or this very call would
        // write them.
        boolean isUnlikeData = !numbers.isEmpty()
                || record.get(classColumn).startsWith(AnswerColumns.PREDICTED)
                || record.equals(header.stream()
                        .limit(record.size())
                        .map(AnswerColumns::harmless)
                        .toList());
        return isUnlikeData
                && IntStream.range(0, numbers.size())
                        .allMatch(i -> isHeading(record.get(classColumn + 1 + i), numbers.get(i)));
    }

    private static boolean isHeading(String cell, String name) {
        return cell.equals(AnswerColumns.harmless(name))
                || (cell.startsWith(AnswerColumns.PREDICTED) && cell.endsWith(name));
    }

    /** Returns whether each record has a class in this column, and after it only numbers that lead to that class. */
    private boolean areAnswers(List<List<String>> records, int classColumn) {
        Map<String, Integer> classes = new HashMap<>();
        for (int c = 0; c < model.classes().size(); c++) {
            classes.put(written(model.classes().get(c)), c);
        }
        // With two classes a threshold may decide, so the last number has only to separate them.
        double highestOfFirst = Double.NEGATIVE_INFINITY;
        double lowestOfSecond = Double.POSITIVE_INFINITY;
        for (List<String> record : records) {
            Integer c = classes.get(record.get(classColumn));
            List<String> cells = record.subList(classColumn + 1, record.size());
            boolean isShapedRight = cells.isEmpty()
                    || cells.size() == model.planes()
                    || cells.size() == model.classes().size();
            if (c == null || !isShapedRight || !cells.stream().allMatch(EarlierAnswers::isPrintedNumber)) {
                return false;
            }
            double[] numbers = cells.stream().mapToDouble(Double::parseDouble).toArray();
            if (model.planes() > 1 && !follows(c, numbers)) {
                return false;
            } else if (model.planes() == 1 && numbers.length > 0) {
                highestOfFirst = c == 0 ? Math.max(highestOfFirst, numbers[numbers.length - 1]) : highestOfFirst;
                lowestOfSecond = c == 1 ? Math.min(lowestOfSecond, numbers[numbers.length - 1]) : lowestOfSecond;
            }
        }
        return !records.isEmpty() && highestOfFirst <= lowestOfSecond;
    }

    private static boolean isPrintedNumber(String cell) {
        return cell.matches("-?\\d+\\.\\d+(E-?\\d+)?")
                && NumberOutput.toString(Double.parseDouble(cell), true).equals(cell);
    }
}
