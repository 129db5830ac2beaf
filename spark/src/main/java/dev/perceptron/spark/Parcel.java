package dev.perceptron.spark;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import java.io.Serializable;

/** Holds what is cached or sent. Kryo would copy its fields one by one, so it is told to use Java's serialization. */
@DefaultSerializer(JavaSerializer.class)
record Parcel<T>(T content) implements Serializable {}
