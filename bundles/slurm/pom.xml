<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.varve</groupId>
    <artifactId>varve</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>varve-slurm</artifactId>
  <description>Sends a job's tasks to Slurm.</description>
  <dependencies>
    <dependency>
      <groupId>org.varve</groupId>
      <artifactId>varve-runs</artifactId>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>osgi.core</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
