package dev.perceptron.internal.vector;

/**
 * Keeps routines from being inlined into a chain of callers. Several in one caller exhaust the compiler's budget, in some
 * runs and not in others, which leaves vectors boxed. Java has no annotation for this, but HotSpot treats the methods of an
 * exception so. {@code AllocationIT} fails without it.
 */
@SuppressWarnings("serial")
abstract class NotInlined extends Throwable {
    NotInlined() {
        super(null, null, false, false);
    }
}
