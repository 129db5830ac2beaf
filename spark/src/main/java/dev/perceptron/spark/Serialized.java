package dev.perceptron.spark;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;

/**
 * A wrapper for values that are cached or sent, which forces Java serialisation. Kryo would otherwise copy the value
 * field by field, and ignore its custom serialisation.
 */
@DefaultSerializer(JavaSerializer.class)
record Serialized<T>(T content) implements Serializable {
    /** Returns a partition of one element. */
    static <T> Iterator<Serialized<T>> only(T content) {
        return List.of(new Serialized<>(content)).iterator();
    }
}
