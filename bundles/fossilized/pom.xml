<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.varve</groupId>
    <artifactId>varve</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>varve-fossilized</artifactId>
  <description>Tree priors for tips with ages: the fossilized birth-death process, and serial sampling.</description>
  <dependencies>
    <dependency>
      <groupId>org.varve</groupId>
      <artifactId>varve-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.varve</groupId>
      <artifactId>varve-text</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-math3</artifactId>
    </dependency>
    <dependency>
      <groupId>org.varve</groupId>
      <artifactId>varve-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
