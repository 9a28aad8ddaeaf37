<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.varve</groupId>
    <artifactId>varve</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>varve-formats</artifactId>
  <description>Readers for NEXUS, FASTA, PHYLIP, Newick, tables and in.BV.</description>
  <dependencies>
    <dependency>
      <groupId>org.varve</groupId>
      <artifactId>varve-runs</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-csv</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.linguaphylo</groupId>
      <artifactId>jebl</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.varve</groupId>
      <artifactId>varve-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.dhatim</groupId>
      <artifactId>fastexcel-reader</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
