<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.perceptron</groupId>
  <artifactId>perceptron</artifactId>
  <version>0.3.0</version>
  <name>Perceptron</name>
  <description>A fast, reproducible perceptron in pure Java.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
      <comments>MNIST, which is in the executable jar alone, is under CC BY-SA 3.0.</comments>
    </license>
  </licenses>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2027-01-01T00:00:00Z</project.build.outputTimestamp>
    <maven.compiler.release>17</maven.compiler.release>
    <jmh.version>1.37</jmh.version>
    <!-- Options for `mvn jmh:run`. -->
    <jmh.args></jmh.args>
  </properties>

  <dependencies>
    <dependency>
      <groupId>de.siegmar</groupId>
      <artifactId>fastcsv</artifactId>
      <version>4.1.0</version>
    </dependency>
    <dependency>
      <groupId>ch.randelshofer</groupId>
      <artifactId>fastdoubleparser</artifactId>
      <version>2.0.1</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-compress</artifactId>
      <version>1.28.0</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
      <version>2.23.0</version>
    </dependency>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>

    <!-- The command line alone needs these, so users of the library do not inherit them. -->
    <dependency>
      <groupId>commons-cli</groupId>
      <artifactId>commons-cli</artifactId>
      <version>1.11.0</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.knowm.xchart</groupId>
      <artifactId>xchart</artifactId>
      <version>3.8.8</version>
      <optional>true</optional>
      <exclusions>
        <!-- Its exporters; Batik writes the SVG, under the Apache licence. -->
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.xmlgraphics</groupId>
      <artifactId>batik-svggen</artifactId>
      <version>1.20</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.tribuo</groupId>
      <artifactId>tribuo-util-onnx</artifactId>
      <version>4.3.2</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>com.google.protobuf</groupId>
      <artifactId>protobuf-java</artifactId>
      <version>3.25.8</version>
      <optional>true</optional>
    </dependency>

    <dependency>
      <groupId>com.microsoft.onnxruntime</groupId>
      <artifactId>onnxruntime</artifactId>
      <version>1.22.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.13.4</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-generator-annprocess</artifactId>
      <version>${jmh.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.ludovic.netlib</groupId>
      <artifactId>blas</artifactId>
      <version>3.0.4</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.tribuo</groupId>
      <artifactId>tribuo-classification-sgd</artifactId>
      <version>4.3.2</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>de.bwaldvogel</groupId>
      <artifactId>liblinear</artifactId>
      <version>2.44</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-math3</artifactId>
      <version>3.6.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>2.23.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <!-- Holds no artifact: its metadata makes `jmh` a prefix of antrun, whose goal is `run`. -->
  <pluginRepositories>
    <pluginRepository>
      <id>jmh-prefix</id>
      <url>file://${project.basedir}/.mvn/jmh-prefix</url>
      <releases>
        <enabled>false</enabled>
      </releases>
      <snapshots>
        <updatePolicy>always</updatePolicy>
        <checksumPolicy>ignore</checksumPolicy>
      </snapshots>
    </pluginRepository>
  </pluginRepositories>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>.</directory>
        <targetPath>META-INF</targetPath>
        <includes>
          <include>LICENSE</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <version>3.1.4</version>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <version>3.6.1</version>
        <executions>
          <execution>
            <goals>
              <goal>add-test-source</goal>
            </goals>
            <configuration>
              <sources>
                <source>bench/java</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
        <configuration>
          <proc>none</proc>
          <useModulePath>false</useModulePath>
          <compilerArgs>
            <arg>--add-modules=jdk.incubator.vector,java.desktop</arg>
            <!-- The command line is no part of the module, so its libraries stay on the class path. -->
            <arg>--add-reads=dev.perceptron=ALL-UNNAMED,java.desktop,java.xml</arg>
            <!-- Bootstrapping invokedynamic for every `+` costs a short run tens of milliseconds. -->
            <arg>-XDstringConcat=inline</arg>
            <arg>-Xlint:none</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
        <configuration>
          <argLine>--add-modules=jdk.incubator.vector</argLine>
          <useModulePath>false</useModulePath>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.5.4</version>
        <configuration>
          <argLine>--add-modules=jdk.incubator.vector</argLine>
          <useModulePath>false</useModulePath>
          <classesDirectory>${project.build.outputDirectory}</classesDirectory>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
        <configuration>
          <excludes>
            <exclude>dev/perceptron/cli/**</exclude>
            <exclude>dev/perceptron/plot/**</exclude>
            <exclude>dev/perceptron/onnx/**</exclude>
          </excludes>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
        <version>3.3.1</version>
        <configuration>
          <excludes>
            <exclude>dev/perceptron/cli/**</exclude>
            <exclude>dev/perceptron/plot/**</exclude>
            <exclude>dev/perceptron/onnx/**</exclude>
          </excludes>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>jar-no-fork</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <version>3.11.3</version>
        <configuration>
          <additionalOptions>--add-modules=jdk.incubator.vector</additionalOptions>
          <excludePackageNames>dev.perceptron.cli:dev.perceptron.plot:dev.perceptron.onnx</excludePackageNames>
          <doclint>all,-missing</doclint>
        </configuration>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.7.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <finalName>perceptron</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <descriptors>
                <descriptor>src/assembly/executable.xml</descriptor>
              </descriptors>
              <archive>
                <!-- MNIST is gzipped already, and stored classes load sooner. -->
                <compress>false</compress>
                <manifest>
                  <mainClass>dev.perceptron.cli.Main</mainClass>
                  <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
                </manifest>
                <manifestEntries>
                  <!-- Lets the jar load the Vector API without a flag. -->
                  <Add-Exports>java.base/jdk.internal.module</Add-Exports>
                </manifestEntries>
              </archive>
            </configuration>
          </execution>
          <execution>
            <id>zip</id>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <descriptors>
                <descriptor>src/assembly/zip.xml</descriptor>
              </descriptors>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <id>default-cli</id>
            <configuration>
              <target>
                <property name="out" location="${project.build.directory}/bench"/>
                <delete dir="${out}"/>
                <copy todir="${out}/classes">
                  <fileset dir="src/main/resources"/>
                </copy>
                <path id="bench.classpath">
                  <pathelement location="${out}/classes"/>
                  <restrict>
                    <path refid="maven.test.classpath"/>
                    <name name="*.jar"/>
                  </restrict>
                </path>
                <javac srcdir="src/main/java:bench/java" excludes="module-info.java" sourcepath=""
                       destdir="${out}/classes" classpathref="bench.classpath"
                       release="17" encoding="UTF-8" debug="true" fork="true" includeantruntime="false">
                  <compilerarg line="--add-modules=jdk.incubator.vector -XDstringConcat=inline -Xlint:none"/>
                  <compilerarg line="-processor org.openjdk.jmh.generators.BenchmarkProcessor"/>
                </javac>
                <jar destfile="${out}/perceptron.jar" compress="false" duplicate="preserve">
                  <fileset dir="${out}/classes" excludes="dev/perceptron/bench/** dev/perceptron/gate/** META-INF/**"/>
                  <restrict>
                    <not>
                      <name regex="^META-INF|module-info"/>
                    </not>
                    <archives>
                      <zips>
                        <restrict>
                          <path refid="maven.runtime.classpath"/>
                          <name name="*.jar"/>
                        </restrict>
                      </zips>
                    </archives>
                  </restrict>
                  <manifest>
                    <attribute name="Main-Class" value="dev.perceptron.cli.Main"/>
                    <attribute name="Add-Exports" value="java.base/jdk.internal.module"/>
                  </manifest>
                </jar>
                <echo file="${out}/classpath" message="${toString:bench.classpath}"/>
                <echo file="${out}/arguments" message="dev.perceptron.bench.RunJmh ${jmh.args}"/>
                <taskdef name="foreground" classname="dev.perceptron.bench.ForegroundTask" classpath="${out}/classes"/>
                <foreground directory="${project.basedir}" classpath="${toString:bench.classpath}"
                            arguments="${out}/arguments"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The formatter, the linter and the null checker. They need JDK 17, and the compiler internals that
         .mvn/jvm.config opens. -->
    <profile>
      <id>lint</id>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <version>2.46.1</version>
            <configuration>
              <java>
                <includes>
                  <include>src/*/java/**/*.java</include>
                  <include>bench/java/**/*.java</include>
                  <include>spark/src/*/java/**/*.java</include>
                </includes>
                <palantirJavaFormat>
                  <version>2.73.0</version>
                </palantirJavaFormat>
              </java>
            </configuration>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <proc combine.self="override"/>
              <showWarnings>true</showWarnings>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.12.10</version>
                </path>
              </annotationProcessorPaths>
              <!-- -Werror would trip on the incubator notice, and -Xlint:none hides Error Prone's warnings with it.
                   So .ci/run fails on any warning about a source file. -->
              <compilerArgs combine.self="override">
                <arg>--add-modules=jdk.incubator.vector,java.desktop</arg>
                <arg>--add-reads=dev.perceptron=ALL-UNNAMED,java.desktop,java.xml</arg>
                <arg>-XDstringConcat=inline</arg>
                <arg>-Xlint:cast,deprecation,fallthrough,finally,rawtypes,static,unchecked</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=dev.perceptron</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- `mvn deploy -Prelease` signs the artifacts and uploads them to Maven Central. Before that, the owner must add
         the project's url, scm and developers to this file. -->
    <profile>
      <id>release</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-gpg-plugin</artifactId>
            <version>3.2.8</version>
            <executions>
              <execution>
                <goals>
                  <goal>sign</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>org.sonatype.central</groupId>
            <artifactId>central-publishing-maven-plugin</artifactId>
            <version>0.8.0</version>
            <extensions>true</extensions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
