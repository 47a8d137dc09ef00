<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.kubedyn</groupId>
    <artifactId>kubedyn-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>kubedyn-testkit</artifactId>
  <name>kubedyn-testkit</name>
  <description>A real Kubernetes control plane for tests.</description>

  <properties>
    <module.name>io.kubedyn.testkit</module.name>
    <!-- These classes start their own control planes anyway, and CleanUpIT needs a JVM to itself. -->
    <forkCount>2</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
    </dependency>
    <dependency>
      <groupId>com.squareup.okhttp3</groupId>
      <artifactId>okhttp-tls</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.squareup.okhttp3</groupId>
      <artifactId>mockwebserver3</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- At run time okhttp-tls brings it, in the version that a host's BOM may have chosen. -->
    <dependency>
      <groupId>com.squareup.okhttp3</groupId>
      <artifactId>okhttp-jvm</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
