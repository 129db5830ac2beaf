package dev.perceptron.plot;

import dev.perceptron.files.AtomicFile;
import java.awt.Color;
import java.awt.Dimension;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.batik.svggen.SVGGraphics2D;
import org.knowm.xchart.internal.chartpart.Chart;
import org.w3c.dom.Element;

/** A titled grid of equally sized charts, which can be saved as PNG or SVG. */
public final class Figure {
    private static final int TITLE_HEIGHT = 36;
    private static final int PNG_PIXELS_PER_POINT = 2;

    private final String title;
    private final List<? extends Chart<?, ?>> charts;
    private final int columns;
    private final Dimension cell;
    private final Dimension size;

    /** Lays out charts, {@code columns} to a row. */
    public Figure(String title, List<? extends Chart<?, ?>> charts, int columns) {
        this.title = title;
        this.charts = charts;
        this.columns = Math.min(columns, charts.size());
        cell = new Dimension(charts.get(0).getWidth(), charts.get(0).getHeight());
        int rows = (charts.size() + this.columns - 1) / this.columns;
        size = new Dimension(this.columns * cell.width, TITLE_HEIGHT + rows * cell.height);
    }

    /** Writes SVG if the name ends in {@code .svg}, else PNG. */
    public void save(Path path) throws IOException {
        AtomicFile.write(
                path, path.toString().toLowerCase(Locale.ROOT).endsWith(".svg") ? this::writeSvg : this::writePng);
    }

    private void writePng(OutputStream out) throws IOException {
        BufferedImage image = new BufferedImage(
                size.width * PNG_PIXELS_PER_POINT, size.height * PNG_PIXELS_PER_POINT, BufferedImage.TYPE_INT_RGB);
        Graphics2D graphics = image.createGraphics();
        graphics.scale(PNG_PIXELS_PER_POINT, PNG_PIXELS_PER_POINT);
        paint(graphics);
        ImageIO.setUseCache(false);
        ImageIO.write(image, "png", out);
    }

    private void writeSvg(OutputStream out) throws IOException {
        SVGGraphics2D graphics;
        try {
            graphics = new SVGGraphics2D(
                    DocumentBuilderFactory.newInstance().newDocumentBuilder().newDocument());
        } catch (ParserConfigurationException e) {
            throw new IOException(e);
        }
        graphics.setSVGCanvasSize(size);
        paint(graphics);
        Writer writer = new OutputStreamWriter(out, StandardCharsets.UTF_8);
        Element root = graphics.getRoot();
        // XChart draws text as outlines, so repeat it in a <desc> element for searches and screen readers.
        root.insertBefore(graphics.getDOMFactory().createElement("desc"), root.getFirstChild())
                .setTextContent(description());
        graphics.stream(root, writer, false, false);
        writer.flush();
    }

    private String description() {
        StringJoiner description = new StringJoiner("; ").add(title);
        for (Chart<?, ?> chart : charts) {
            Stream.concat(
                            Stream.of(chart.getTitle(), chart.getXAxisTitle(), chart.getYAxisTitle()),
                            chart.getSeriesMap().keySet().stream())
                    .filter(word -> !word.isEmpty())
                    .forEach(description::add);
        }
        return description.toString();
    }

    private void paint(Graphics2D graphics) {
        graphics.setColor(Color.WHITE);
        graphics.fillRect(0, 0, size.width, size.height);
        graphics.setRenderingHint(RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
        graphics.setColor(ChartStyle.INK);
        graphics.setFont(new Font(Font.SANS_SERIF, Font.BOLD, 14));
        graphics.drawString(title, 12, 24);
        for (int i = 0; i < charts.size(); i++) {
            Graphics2D cellGraphics = (Graphics2D) graphics.create();
            cellGraphics.translate(i % columns * cell.width, TITLE_HEIGHT + i / columns * cell.height);
            charts.get(i).paint(cellGraphics, cell.width, cell.height);
            cellGraphics.dispose();
        }
    }
}
