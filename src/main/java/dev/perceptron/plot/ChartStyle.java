package dev.perceptron.plot;

import java.awt.Color;
import java.awt.Font;
import java.util.Locale;
import java.util.Set;
import org.knowm.xchart.HeatMapChart;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.style.AxesChartStyler;

/** The colours, fonts and label formatting that all charts share. */
public final class ChartStyle {
    static final Color INK = new Color(0x222222);

    /** Okabe and Ito's palette, whose colours colour-blind readers can tell apart. */
    private static final int[] PALETTE = {0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7, 0xE69F00, 0x56B4E9, 0x000000, 0xB8A900
    };

    private static final int MAX_NAME_LENGTH = 28;

    private ChartStyle() {}

    /** Returns the colour of series {@code index}. */
    public static Color colour(int index) {
        return index < PALETTE.length ? new Color(PALETTE[index]) : Color.getHSBColor(index * 0.618f, 0.7f, 0.7f);
    }

    /** Gives a chart the common style. */
    public static void apply(AxesChartStyler styler) {
        Font text = new Font(Font.SANS_SERIF, Font.PLAIN, 12);
        styler.setChartBackgroundColor(Color.WHITE);
        styler.setChartFontColor(INK);
        styler.setChartTitleVisible(true);
        styler.setChartTitleFont(text.deriveFont(Font.BOLD));
        styler.setLegendFont(text);
        styler.setLegendBorderColor(Color.WHITE);
        styler.setAxisTitleFont(text);
        styler.setAxisTickLabelsFont(text.deriveFont(11f));
        styler.setPlotGridLinesColor(new Color(0xE4E4E4));
        styler.setLocale(Locale.ROOT);
    }

    /** Returns an empty chart in the common style. A title may be empty. */
    static XYChart chart(int width, int height, String xTitle, String yTitle) {
        XYChart chart = new XYChart(width, height);
        apply(chart.getStyler());
        chart.setXAxisTitle(xTitle);
        chart.setYAxisTitle(yTitle);
        return chart;
    }

    /** Styles a heat map without a grid or a legend, whose colours span the values from {@code min} to 1. */
    static void applyToHeatMap(HeatMapChart chart, double min, Color... colours) {
        apply(chart.getStyler());
        chart.getStyler().setRangeColors(colours).setMin(min).setMax(1);
        chart.getStyler().setPlotGridLinesVisible(false).setLegendVisible(false);
    }

    /**
     * Turns a user's text into a chart label. Control characters and others that XML cannot hold become spaces, long
     * text is shortened in the middle, and empty text becomes "?".
     */
    static String name(String text) {
        return name(text, MAX_NAME_LENGTH);
    }

    static String name(String text, int maxLength) {
        String clean = text.replaceAll("[\\p{Cc}\\uFFFE\\uFFFF]", " ").strip();
        if (clean.codePointCount(0, clean.length()) > maxLength) {
            // Long names often share their start, so the end is kept too.
            return clean.substring(0, clean.offsetByCodePoints(0, maxLength / 2)) + "…"
                    + clean.substring(clean.offsetByCodePoints(clean.length(), 1 + maxLength / 2 - maxLength));
        }
        return clean.isEmpty() ? "?" : clean;
    }

    /**
     * Returns a label that is not in {@code usedNames}, and adds it there. Shortened names can collide, so a duplicate
     * gets the suffix " (2)", " (3)" and so on.
     */
    static String distinctName(String text, Set<String> usedNames) {
        String name = name(text);
        int suffix = 2;
        while (!usedNames.add(name)) {
            name = name(text) + " (" + suffix++ + ")";
        }
        return name;
    }
}
