apiVersion: v2
name: ledger
version: 1.0.0
appVersion: "2.4.1"
