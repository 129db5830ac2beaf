package dev.perceptron.internal.vector;

/**
 * The base class of the routines, which keeps HotSpot from inlining them into a chain of callers. Several routines in
 * one caller can exhaust C2's inlining budget, which leaves vectors boxed in some processes and not in others. Java has
 * no annotation for this, but HotSpot avoids inlining the methods of a {@link Throwable}. {@code AllocationIT} fails
 * without it.
 */
@SuppressWarnings("serial")
abstract class NotInlined extends Throwable {
    NotInlined() {
        super(null, null, false, false);
    }
}
