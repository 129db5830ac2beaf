package dev.perceptron.internal.model.file;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.perceptron.internal.read.Messages;
import dev.perceptron.internal.rows.Capacity;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A parsed JSON value, with arrays of numbers stored as primitive arrays. If a value is missing or has the wrong type,
 * its accessor throws an {@link IllegalArgumentException} that names the field.
 */
record JsonNode(String name, Object value) {
    /**
     * Reads the value at the parser's current token. Arrays named in {@code floatFields} are parsed directly as floats,
     * since rounding to double first could give a different float.
     */
    static JsonNode read(JsonParser json, String name, Set<String> floatFields) throws IOException {
        JsonToken token = json.currentToken();
        if (token == JsonToken.START_OBJECT) {
            Map<String, JsonNode> fields = new LinkedHashMap<>();
            for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
                if (fields.isEmpty() && field.equals("count")) {
                    return new JsonNode(name, PackedNumbers.read(json, name));
                }
                json.nextToken();
                fields.put(field, read(json, field, floatFields));
            }
            return new JsonNode(name, new Fields(fields));
        }
        if (token != JsonToken.START_ARRAY) {
            return new JsonNode(name, scalar(json));
        }
        if (json.nextToken().isNumeric()) {
            return new JsonNode(name, numbers(json, name, floatFields.contains(name)));
        }
        List<JsonNode> items = new ArrayList<>();
        while (json.currentToken() != JsonToken.END_ARRAY) {
            items.add(read(json, name, floatFields));
            json.nextToken();
        }
        return new JsonNode(name, new Items(items));
    }

    private static Object scalar(JsonParser json) throws IOException {
        return switch (json.currentToken()) {
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> json.getNumberValue();
            case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
            case VALUE_STRING -> json.getText();
            default -> json.currentToken();
        };
    }

    private record Fields(Map<String, JsonNode> byName) {}

    private record Items(List<JsonNode> list) {}

    private static double[] numbers(JsonParser json, String name, boolean asFloats) throws IOException {
        double[] numbers = new double[16];
        int count = 0;
        while (json.currentToken() != JsonToken.END_ARRAY) {
            if (count == numbers.length) {
                numbers = Arrays.copyOf(numbers, Capacity.grown(count));
            }
            numbers[count] = asFloats ? json.getFloatValue() : json.getDoubleValue();
            if (!Double.isFinite(numbers[count++])) {
                throw new IllegalArgumentException("'" + name + "' holds a number that is too large");
            }
            json.nextToken();
        }
        return Arrays.copyOf(numbers, count);
    }

    private <T> T as(Class<T> type, String expected) {
        if (!type.isInstance(value)) {
            throw error("is not " + expected);
        }
        return type.cast(value);
    }

    IllegalArgumentException error(String problem) {
        return new IllegalArgumentException(Messages.quote(name) + " " + problem);
    }

    Map<String, JsonNode> fields() {
        return as(Fields.class, "an object").byName();
    }

    boolean has(String field) {
        return fields().containsKey(field);
    }

    JsonNode get(String field) {
        JsonNode node = fields().get(field);
        if (node == null) {
            throw error("has no '" + field + "'");
        }
        return node;
    }

    /** Returns an optional field. If it is absent, its value is {@code fallback}: text, a number or a boolean. */
    JsonNode get(String field, Object fallback) {
        return has(field) ? get(field) : new JsonNode(field, fallback);
    }

    List<JsonNode> items() {
        return as(Items.class, "a list of the right kind").list();
    }

    String text() {
        return as(String.class, "text");
    }

    List<String> texts() {
        return items().stream().map(JsonNode::text).toList();
    }

    boolean flag() {
        return as(Boolean.class, "true or false");
    }

    double number() {
        double number = as(Number.class, "a number").doubleValue();
        if (!Double.isFinite(number)) {
            throw error("is too large");
        }
        return number;
    }

    /** Returns a whole number from 0 to {@code max}. */
    long count(long max) {
        return whole(number(), max);
    }

    private long whole(double number, long max) {
        if (number < 0 || number > (double) max || number != Math.rint(number)) {
            throw error("holds a number that is not a whole one from 0 to " + max);
        }
        return (long) number;
    }

    double[] doubles() {
        if (value instanceof PackedNumbers packed) {
            return packed.unpack(name);
        }
        return value instanceof Items items && items.list().isEmpty()
                ? new double[0]
                : as(double[].class, "a list of numbers");
    }

    double[] doubles(int length) {
        int count = value instanceof PackedNumbers packed ? packed.count() : doubles().length;
        if (count != length) {
            throw error("has " + count + " numbers in place of " + length);
        }
        return doubles();
    }

    float[] floats() {
        double[] numbers = doubles();
        float[] floats = new float[numbers.length];
        for (int i = 0; i < floats.length; i++) {
            floats[i] = (float) numbers[i];
        }
        return floats;
    }

    /** Returns a strictly ascending list of whole numbers, each below {@code limit}. */
    int[] indices(int limit) {
        double[] numbers = doubles();
        int[] indices = new int[numbers.length];
        for (int i = 0; i < indices.length; i++) {
            indices[i] = (int) whole(numbers[i], limit - 1L);
            if (i > 0 && indices[i] <= indices[i - 1]) {
                throw error("is out of order");
            }
        }
        return indices;
    }
}
