package dev.perceptron.plot;

import java.awt.Color;
import java.awt.Font;
import java.util.Locale;
import java.util.Set;
import org.knowm.xchart.style.AxesChartStyler;

/** What all pictures share. */
public final class ChartStyle {
    static final Color INK = new Color(0x222222);

    /** Okabe and Ito's colours, which stay apart for colour-blind readers. */
    private static final int[] PALETTE = {0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7, 0xE69F00, 0x56B4E9, 0x000000, 0xB8A900
    };

    private static final int LONGEST_NAME = 28;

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

    /** Fits users' text into a picture: not empty, not too long, and free of characters that XML cannot hold. */
    static String name(String text) {
        return name(text, LONGEST_NAME);
    }

    static String name(String text, int longest) {
        String clean = text.replaceAll("[\\p{Cc}\\uFFFE\\uFFFF]", " ").strip();
        if (clean.codePointCount(0, clean.length()) > longest) {
            // Long names often share their start, so the end is kept too.
            return clean.substring(0, clean.offsetByCodePoints(0, longest / 2)) + "…"
                    + clean.substring(clean.offsetByCodePoints(clean.length(), 1 + longest / 2 - longest));
        }
        return clean.isEmpty() ? "?" : clean;
    }

    /** Returns a name that {@code taken} did not hold yet, since shortened names may clash. */
    static String distinctName(String text, Set<String> taken) {
        String name = name(text);
        for (int use = 2; !taken.add(name); use++) {
            name = name(text) + " (" + use + ")";
        }
        return name;
    }
}
