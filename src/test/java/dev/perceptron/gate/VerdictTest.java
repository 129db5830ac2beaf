package dev.perceptron.gate;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.gate.Verdict.Outcome;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class VerdictTest {
    private static final Verdict.Rules APART = new Verdict.Rules(0.1, false);
    private static final Samples BASE = samples(100, 101, 99, 102, 98, 100);

    private static Samples samples(double... seconds) {
        return new Samples(Arrays.stream(seconds).boxed().toList(), Set.of(7L), 1000);
    }

    private static Outcome judge(Samples after) {
        return Verdict.of(BASE, after, 1, APART).outcome();
    }

    @Test
    void slowerFasterAndUnchanged() {
        assertEquals(Outcome.SLOWER, judge(samples(120, 122, 119, 121, 118, 120)));
        assertEquals(Outcome.FASTER, judge(samples(80, 81, 79, 80, 82, 78)));
        assertEquals(Outcome.NO_CHANGE, judge(samples(101, 99, 100, 102, 99, 100)));
    }

    @Test
    void aSignificantButSmallSlowdownIsNoRegression() {
        Verdict verdict = Verdict.of(BASE, samples(104, 105, 104, 105, 104, 105), 1, APART);
        assertTrue(verdict.low() > 1);
        assertEquals(Outcome.NO_CHANGE, verdict.outcome());
    }

    @Test
    void noisyOrFewSamplesAreInconclusive() {
        assertEquals(Outcome.INCONCLUSIVE, judge(samples(60, 150, 80, 130, 100, 105)));
        assertEquals(Outcome.INCONCLUSIVE, judge(samples(100, 100)));
    }

    @Test
    void aMeasuredSlowdownFailsWithItsOwnCodeUntilItIsProven() {
        for (Samples slow : List.of(samples(500), samples(500, 500), samples(150, 2000, 400))) {
            Comparison comparison = new Comparison(Map.of("a", BASE, "b", BASE), Map.of("a", BASE, "b", slow), APART);
            assertEquals(3, comparison.exitCode());
            assertTrue(comparison.markdown().contains("**Possible regression:**"));
        }
        Map<String, Samples> both = Map.of("a", samples(500, 501, 499), "b", samples(500));
        assertEquals(1, new Comparison(Map.of("a", BASE, "b", BASE), both, APART).exitCode());
        assertEquals(2, new Comparison(Map.of("c", BASE), both, APART).exitCode());
    }

    @Test
    void moreBenchmarksNeedMoreEvidence() {
        Samples after = samples(108, 120, 112, 118, 110, 116);
        assertEquals(Outcome.SLOWER, Verdict.of(BASE, after, 1, APART).outcome());
        assertEquals(
                Outcome.POSSIBLY_SLOWER, Verdict.of(BASE, after, 500, APART).outcome());
    }

    @Test
    void pairingSeesThroughDrift() {
        Samples before = samples(100, 140, 110, 160, 90, 130);
        Samples after = samples(121, 167, 133, 191, 108, 157);
        assertEquals(
                Outcome.POSSIBLY_SLOWER, Verdict.of(before, after, 1, APART).outcome());
        assertEquals(
                Outcome.SLOWER,
                Verdict.of(before, after, 1, new Verdict.Rules(0.1, true)).outcome());
    }

    @Test
    void aChangedAnswerOrNewAllocationFailsAtAnySpeed() {
        assertEquals(Outcome.CHANGED_ANSWER, judge(new Samples(BASE.seconds(), Set.of(7L, 8L), 1000)));
        assertEquals(Outcome.NEW_ALLOCATION, judge(new Samples(BASE.seconds(), Set.of(7L), 2000)));
        assertEquals(Outcome.NO_CHANGE, judge(new Samples(BASE.seconds(), Set.of(), Double.NaN)));
    }

    private static JmhFile file(String mode, String unit, String forks, String jdk) throws IOException {
        return JmhFile.parse("[{\"benchmark\":\"a.b.Dot.run\",\"mode\":\"" + mode + "\",\"jdkVersion\":\"" + jdk
                + "\",\"params\":{\"n\":\"8\"}," + "\"primaryMetric\":{\"scoreUnit\":\"" + unit + "\",\"rawData\":"
                + forks + "}}]");
    }

    @Test
    void lessThroughputIsSlowerWhateverTheUnit() throws IOException {
        JmhFile before = file("thrpt", "ops/ms", "[[10,10,99],[10.1],[9.9],[10]]", "17");
        JmhFile after = file("thrpt", "ops/s", "[[5000],[5050],[4950],[5000]]", "25");
        Comparison comparison = new Comparison(before.benchmarks(), after.benchmarks(), APART);
        assertEquals(2, comparison.verdicts.get("Dot.run n=8 (thrpt)").ratio(), 1e-9);
        assertEquals(1, comparison.exitCode());
        Optional<Recording> here = Optional.of(new Recording(new Machine("A", 2, "v", "17"), "", "", ""));
        Optional<Recording> there = Optional.of(new Recording(new Machine("B", 2, "v", "25"), "", "", ""));
        assertTrue(
                Compare.differences(before, here, after, there).toString().matches(".*JDKs differ.*machines differ.*"));
        assertEquals(List.of(), Compare.differences(before, here, before, here));
    }

    @Test
    void aBenchmarkOnOneSideIsListedAndDoesNotFail() {
        Comparison comparison =
                new Comparison(Map.of("both", BASE, "gone", BASE), Map.of("both", BASE, "new", BASE), APART);
        assertEquals(0, comparison.exitCode());
        assertTrue(comparison.markdown().contains("Only in the old results: gone\n- Only in the new results: new"));
    }
}
