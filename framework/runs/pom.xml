<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.varve</groupId>
    <artifactId>varve</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>varve-runs</artifactId>
  <description>Common options, run records and resuming.</description>
  <dependencies>
    <dependency>
      <groupId>org.varve</groupId>
      <artifactId>varve-statistics</artifactId>
    </dependency>
    <dependency>
      <groupId>org.varve</groupId>
      <artifactId>varve-text</artifactId>
    </dependency>
    <dependency>
      <groupId>com.carrotsearch</groupId>
      <artifactId>hppc</artifactId>
    </dependency>
  </dependencies>
</project>
