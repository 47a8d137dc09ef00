<?xml version="1.0" encoding="UTF-8"?>
<!-- The class path of the Java Operator SDK contender, whose fabric8 is older than the one that is measured. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.kubedyn</groupId>
  <artifactId>kubedyn-benchmarks-josdk</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>io.javaoperatorsdk</groupId>
      <artifactId>operator-framework</artifactId>
      <version>5.1.4</version>
    </dependency>
  </dependencies>
</project>
