<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.kubedyn</groupId>
    <artifactId>kubedyn-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>kubedyn-release</artifactId>
  <name>kubedyn-release</name>
  <description>Releases with history, rollback and uninstall, in Helm's own records.</description>

  <properties>
    <module.name>io.kubedyn.release</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.kubedyn</groupId>
      <artifactId>kubedyn-apply</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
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
