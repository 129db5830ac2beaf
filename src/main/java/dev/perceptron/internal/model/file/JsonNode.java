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
 * A parsed JSON value whose arrays of numbers are primitive. Asking for what it does not hold throws an {@link
 * IllegalArgumentException} that names the field.
 */
final class JsonNode {
    private final String name;
    private final Object value;

    private JsonNode(String name, Object value) {
        this.name = name;
        this.value = value;
    }

    /** Reads the value at the parser's token. Numbers under {@code floatFields} are rounded once, straight to float. */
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
            return new JsonNode(
                    name,
                    token.isNumeric()
                            ? json.getNumberValue()
                            : token.isBoolean()
                                    ? json.getBooleanValue()
                                    : token == JsonToken.VALUE_STRING ? json.getText() : token);
        }
        if (json.nextToken().isNumeric()) {
            return new JsonNode(name, numbers(json, name, floatFields.contains(name)));
        }
        List<JsonNode> items = new ArrayList<>();
        for (; json.currentToken() != JsonToken.END_ARRAY; json.nextToken()) {
            items.add(read(json, name, floatFields));
        }
        return new JsonNode(name, new Items(items));
    }

    private record Fields(Map<String, JsonNode> byName) {}

    private record Items(List<JsonNode> list) {}

    private static double[] numbers(JsonParser json, String name, boolean asFloats) throws IOException {
        double[] numbers = new double[16];
        int count = 0;
        for (; json.currentToken() != JsonToken.END_ARRAY; json.nextToken()) {
            numbers = count < numbers.length ? numbers : Arrays.copyOf(numbers, Capacity.grown(count));
            numbers[count] = asFloats ? json.getFloatValue() : json.getDoubleValue();
            if (!Double.isFinite(numbers[count++])) {
                throw new IllegalArgumentException("'" + name + "' holds a number that is too large");
            }
        }
        return Arrays.copyOf(numbers, count);
    }

    private <T> T as(Class<T> type, String wanted) {
        if (!type.isInstance(value)) {
            throw wrong("is not " + wanted);
        }
        return type.cast(value);
    }

    IllegalArgumentException wrong(String how) {
        return new IllegalArgumentException(Messages.quote(name) + " " + how);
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
            throw wrong("has no '" + field + "'");
        }
        return node;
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
            throw wrong("is too large");
        }
        return number;
    }

    long count(long most) {
        return whole(number(), most);
    }

    private long whole(double number, long most) {
        if (number < 0 || number > (double) most || number != Math.rint(number)) {
            throw wrong("holds a number that is not a whole one from 0 to " + most);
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
            throw wrong("has " + count + " numbers in place of " + length);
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

    /** Returns whole numbers that rise, each under {@code limit}. */
    int[] indices(int limit) {
        double[] numbers = doubles();
        int[] indices = new int[numbers.length];
        for (int i = 0; i < indices.length; i++) {
            indices[i] = (int) whole(numbers[i], limit - 1L);
            if (i > 0 && indices[i] <= indices[i - 1]) {
                throw wrong("is out of order");
            }
        }
        return indices;
    }
}
