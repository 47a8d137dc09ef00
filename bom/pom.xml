<?xml version="1.0" encoding="UTF-8"?>
<!-- It has no parent, whose versions of other libraries it would pass on to those who import it. -->
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.kubedyn</groupId>
  <artifactId>kubedyn-bom</artifactId>
  <version>0.3.0</version>
  <packaging>pom</packaging>
  <name>kubedyn-bom</name>
  <description>One version for all of kubedyn's modules.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.kubedyn</groupId>
        <artifactId>kubedyn-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.kubedyn</groupId>
        <artifactId>kubedyn-discovery</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.kubedyn</groupId>
        <artifactId>kubedyn-wait</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.kubedyn</groupId>
        <artifactId>kubedyn-apply</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.kubedyn</groupId>
        <artifactId>kubedyn-release</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.kubedyn</groupId>
        <artifactId>kubedyn-operator</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.kubedyn</groupId>
        <artifactId>kubedyn-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <profile>
      <id>release</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-gpg-plugin</artifactId>
            <version>3.2.8</version>
            <executions>
              <execution>
                <goals>
                  <goal>sign</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
