apiVersion: v2
name: wiki
version: 1.0.0
appVersion: "2.4.1"
