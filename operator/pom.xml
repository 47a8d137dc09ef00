<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.kubedyn</groupId>
    <artifactId>kubedyn-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>kubedyn-operator</artifactId>
  <name>kubedyn-operator</name>
  <description>An operator in one call: work queue, workers, leader election and shutdown.</description>

  <properties>
    <module.name>io.kubedyn.operator</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.kubedyn</groupId>
      <artifactId>kubedyn-apply</artifactId>
    </dependency>
    <dependency>
      <groupId>io.kubernetes</groupId>
      <artifactId>client-java-extended</artifactId>
      <exclusions>
        <!-- 10 MB that the work queue and leader election do not use. -->
        <exclusion>
          <groupId>io.kubernetes</groupId>
          <artifactId>client-java-api-fluent</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.github.ben-manes.caffeine</groupId>
          <artifactId>caffeine</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.kubedyn</groupId>
      <artifactId>kubedyn-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
