package dev.perceptron.spark;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;

/** Holds what is cached or sent. Kryo would copy its fields one by one, so it is told to use Java's serialization. */
@DefaultSerializer(JavaSerializer.class)
record Serialized<T>(T content) implements Serializable {
    /** Returns a partition of one element. */
    static <T> Iterator<Serialized<T>> only(T content) {
        return List.of(new Serialized<>(content)).iterator();
    }
}
