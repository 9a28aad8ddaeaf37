<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.varve</groupId>
    <artifactId>varve</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>varve-runtime</artifactId>
  <description>The provider catalogue, jobs and the command line.</description>
  <dependencies>
    <dependency>
      <groupId>org.varve</groupId>
      <artifactId>varve-runs</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>osgi.core</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.varve</groupId>
      <artifactId>varve-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
