package dev.perceptron.plot;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Dataset;
import dev.perceptron.learn.LinearModel;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Update;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Path2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.internal.chartpart.Annotation;
import org.knowm.xchart.style.markers.Marker;
import org.knowm.xchart.style.markers.SeriesMarkers;

/**
 * A chart of the decision regions of a model with two features. It shows the data points and, for a linear model of two
 * classes, the separating line.
 */
public final class Regions {
    /** The most updates in one picture. */
    public static final int MAX_UPDATES = 12;

    private static final int MAX_POINTS = 5000;
    private static final int MAX_IN_LEGEND = 20;
    private static final int GRID = 320;
    private static final List<Marker> MARKERS =
            List.of(SeriesMarkers.CIRCLE, SeriesMarkers.TRIANGLE_UP, SeriesMarkers.SQUARE, SeriesMarkers.DIAMOND);

    private final Model model;

    /** The feature on the x axis; the next is on the y axis. It is 1 for a LIBSVM file with 1-based indices, else 0. */
    private final int xFeature;

    private final XYChart chart;
    private final Set<String> seriesNames = new HashSet<>();
    /** The visible area, in data coordinates. */
    private final Rectangle2D.Double area = new Rectangle2D.Double();

    private Regions(Model model, Dataset data, int width, int height) {
        this.model = model;
        xFeature = model.columns().width() - 2;
        String xTitle = ChartStyle.name(model.columns().name(xFeature));
        String yTitle = ChartStyle.name(model.columns().name(xFeature + 1));
        chart = ChartStyle.chart(width, height, xTitle, yTitle);
        addPoints(data);
        chart.addAnnotation(new RegionShading());
        model.linearForm().filter(linear -> linear.planes() == 1).ifPresent(this::addLine);
    }

    /** Returns whether there are two features, or three indexed ones, of which feature 0 may be unused. */
    public static boolean suits(Columns columns) {
        return columns.width() == 2 || (columns.width() == 3 && columns instanceof Columns.Indexed);
    }

    /** Returns whether data whose columns pass {@link #suits(Columns)} leaves any extra feature 0 at zero. */
    public static boolean suits(Dataset data) {
        return data.columns().width() != 3 || IntStream.range(0, data.size()).allMatch(row -> data.row(row)[0] == 0);
    }

    /** Draws the data, or an even sample of it, over the model's regions. */
    public static Figure figure(Model model, Dataset data) {
        Regions regions = new Regions(model, data, 720, 540);
        String sampled = data.size() > MAX_POINTS ? ", with a sample of the " + data.size() + " rows" : "";
        return new Figure("Decision regions" + sampled, List.of(regions.chart), 1);
    }

    /** Draws one chart per update, with the line after it and a ring around the row that caused it. */
    public static Figure updates(List<Update> updates, Dataset data) {
        if (updates.isEmpty()) {
            throw new IllegalArgumentException("training made no update to draw");
        }
        List<XYChart> charts = new ArrayList<>();
        for (Update update : updates) {
            Regions regions = new Regions(update.model(), data, 280, 280);
            regions.chart.setTitle("epoch " + update.epoch() + ", row " + (update.row() + 1));
            regions.chart.getStyler().setLegendVisible(false);
            regions.chart.addAnnotation(regions.new Ring(data.row(update.row())));
            charts.add(regions.chart);
        }
        return new Figure("The line after each update", charts, 4);
    }

    /** Draws a ring around one data point. */
    private final class Ring extends Annotation {
        private final float[] point;

        Ring(float[] point) {
            super(false);
            this.point = point;
        }

        @Override
        public void paint(Graphics2D graphics) {
            if (!Float.isNaN(point[xFeature] + point[xFeature + 1])) {
                graphics.setColor(ChartStyle.INK);
                graphics.drawOval(
                        getXAxisScreenValue(point[xFeature]) - 10,
                        getYAxisScreenValue(point[xFeature + 1]) - 10,
                        20,
                        20);
            }
        }
    }

    private void addPoints(Dataset data) {
        Map<String, List<float[]>> byLabel =
                new TreeMap<>(Comparator.comparingInt(this::colourOf).thenComparing(Comparator.naturalOrder()));
        DoubleSummaryStatistics xs = new DoubleSummaryStatistics();
        DoubleSummaryStatistics ys = new DoubleSummaryStatistics();
        int shown = Math.min(MAX_POINTS, data.size());
        for (int i = 0; i < shown; i++) {
            int row = (int) ((long) i * data.size() / shown);
            float[] point = data.row(row);
            if (!Float.isNaN(point[xFeature]) && !Float.isNaN(point[xFeature + 1])) {
                String label = data.labelCode(row) < 0
                        ? "no label"
                        : model.classOf(data.labelNames().get(data.labelCode(row)));
                byLabel.computeIfAbsent(label, key -> new ArrayList<>()).add(point);
                xs.accept(point[xFeature]);
                ys.accept(point[xFeature + 1]);
            }
        }
        if (byLabel.isEmpty()) {
            throw new IllegalArgumentException("no row has both features, so there is no point to draw");
        }
        area.setFrameFromDiagonal(
                xs.getMin() - margin(xs), ys.getMin() - margin(ys), xs.getMax() + margin(xs), ys.getMax() + margin(ys));
        chart.getStyler()
                .setXAxisMin(area.x)
                .setXAxisMax(area.getMaxX())
                .setYAxisMin(area.y)
                .setYAxisMax(area.getMaxY());
        chart.getStyler()
                .setPlotGridLinesVisible(false)
                .setPlotContentSize(1)
                .setMarkerSize(shown < 50 ? 11 : shown < 1000 ? 7 : 4);
        byLabel.forEach(this::addSeries);
    }

    private static double margin(DoubleSummaryStatistics values) {
        double range = values.getMax() - values.getMin();
        return range == 0
                ? Math.max(1, Math.abs(values.getMax()) / 10)
                : range * (values.getCount() < 50 ? 0.25 : 0.06);
    }

    /** Returns a label's colour index: its class number, or the number of classes if the model does not know it. */
    private int colourOf(String label) {
        int index = model.classes().indexOf(label);
        return index < 0 ? model.classes().size() : index;
    }

    private void addSeries(String label, List<float[]> points) {
        XYSeries series = chart.addSeries(
                ChartStyle.distinctName(label, seriesNames),
                points.stream().mapToDouble(point -> point[xFeature]).toArray(),
                points.stream().mapToDouble(point -> point[xFeature + 1]).toArray());
        series.setXYSeriesRenderStyle(XYSeries.XYSeriesRenderStyle.Scatter);
        series.setMarker(MARKERS.get(colourOf(label) % MARKERS.size()))
                .setMarkerColor(ChartStyle.colour(colourOf(label)));
        series.setShowInLegend(seriesNames.size() <= MAX_IN_LEGEND);
    }

    /** Draws {@code w·x + b = 0} from edge to edge; the chart clips it. */
    private void addLine(LinearModel linear) {
        double wx = linear.weights(0)[xFeature];
        double wy = linear.weights(0)[xFeature + 1];
        double b = linear.bias(0);
        if (wx == 0 && wy == 0) {
            return;
        }
        double[] xs = {area.x, area.getMaxX()};
        double[] ys = {area.y, area.getMaxY()};
        for (int end = 0; end < 2; end++) {
            if (Math.abs(wy * area.height) >= Math.abs(wx * area.width)) {
                ys[end] = -(b + wx * xs[end]) / wy;
            } else {
                xs[end] = -(b + wy * ys[end]) / wx;
            }
        }
        chart.addSeries(ChartStyle.distinctName("w·x + b = 0", seriesNames), xs, ys)
                .setMarker(SeriesMarkers.NONE)
                .setLineColor(ChartStyle.INK);
    }

    /**
     * Shades the decision regions. It predicts the centre of each cell of a grid, and merges adjacent cells of the same
     * class in a grid row into one rectangle.
     */
    private final class RegionShading extends Annotation {
        RegionShading() {
            super(false);
        }

        @Override
        public void paint(Graphics2D graphics) {
            String[] classes = predictGrid();
            double left = getXAxisScreenValue(area.x);
            double bottom = getYAxisScreenValue(area.y);
            double cellWidth = (getXAxisScreenValue(area.getMaxX()) - left) / GRID;
            double cellHeight = (bottom - getYAxisScreenValue(area.getMaxY())) / GRID;
            Map<String, Path2D> shapes = new HashMap<>();
            int start = 0;
            for (int i = 1; i <= classes.length; i++) {
                if (i % GRID == 0 || !classes[i].equals(classes[start])) {
                    int gridRow = start / GRID;
                    Rectangle2D strip = new Rectangle2D.Double(
                            left + start % GRID * cellWidth,
                            bottom - (gridRow + 1) * cellHeight,
                            (i - start) * cellWidth,
                            cellHeight);
                    shapes.computeIfAbsent(classes[start], key -> new Path2D.Float())
                            .append(strip, false);
                    start = i;
                }
            }
            graphics.setRenderingHint(RenderingHints.KEY_STROKE_CONTROL, RenderingHints.VALUE_STROKE_PURE);
            shapes.forEach((label, shape) -> {
                Color colour = ChartStyle.colour(colourOf(label));
                graphics.setColor(new Color(colour.getRed(), colour.getGreen(), colour.getBlue(), 44));
                graphics.fill(shape);
            });
        }

        /**
         * Predicts the class of every grid cell. A column with an origin (an offset subtracted before rounding to
         * float) needs double precision, which a model accepts only in records, so such cells are predicted one by one.
         */
        private String[] predictGrid() {
            Columns columns = model.columns();
            if (columns instanceof Columns.Table table
                    && table.columns().stream().anyMatch(column -> column.origin() != 0)) {
                List<String> used = table.columns().stream()
                        .filter(column -> column.features() > 0)
                        .map(Columns.Column::name)
                        .toList();
                return IntStream.range(0, GRID * GRID)
                        .mapToObj(i -> model.predict(Map.of(used.get(0), x(i), used.get(1), y(i))))
                        .toArray(String[]::new);
            }
            int width = xFeature + 2;
            float[] points = new float[GRID * GRID * width];
            for (int i = 0; i < GRID * GRID; i++) {
                points[i * width + xFeature] = (float) x(i);
                points[i * width + xFeature + 1] = (float) y(i);
            }
            return model.predict(Dataset.of(points, width));
        }

        private double x(int cell) {
            return area.x + area.width * (cell % GRID + 0.5) / GRID;
        }

        private double y(int cell) {
            int gridRow = cell / GRID;
            return area.y + area.height * (gridRow + 0.5) / GRID;
        }
    }
}
