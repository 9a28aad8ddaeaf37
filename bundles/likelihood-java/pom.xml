<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.varve</groupId>
    <artifactId>varve</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>varve-likelihood-java</artifactId>
  <description>The likelihood in pure Java, on the Vector API.</description>
  <dependencies>
    <dependency>
      <groupId>org.varve</groupId>
      <artifactId>varve-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.carrotsearch</groupId>
      <artifactId>hppc</artifactId>
    </dependency>
    <dependency>
      <groupId>org.varve</groupId>
      <artifactId>varve-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
  <properties>
    <!-- The compiler always warns of an incubating module, and hides it under "release". -->
    <warnings>-Xlint:-options</warnings>
    <compiler.extra>--add-modules=jdk.incubator.vector</compiler.extra>
    <maven.compiler.release/>
  </properties>
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgument>--add-modules=jdk.incubator.vector</compilerArgument>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
