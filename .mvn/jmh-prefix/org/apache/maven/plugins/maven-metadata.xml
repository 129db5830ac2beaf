<?xml version="1.0" encoding="UTF-8"?>
<metadata>
  <plugins>
    <plugin>
      <name>JMH, run by antrun</name>
      <prefix>jmh</prefix>
      <artifactId>maven-antrun-plugin</artifactId>
    </plugin>
  </plugins>
</metadata>
