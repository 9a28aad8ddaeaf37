<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.varve</groupId>
    <artifactId>varve</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>varve-jebl</artifactId>
  <description>The jebl library (LGPL), wrapped unchanged as a bundle.</description>
  <dependencies>
    <dependency>
      <groupId>io.github.linguaphylo</groupId>
      <artifactId>jebl</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
