apiVersion: v3.1.0
kind: DataContract
version: 1.10.0
schema:
  - name: odcs.paid
    physicalType: topic
    customProperties:
      - {property: sunset, value: "2030-09-01"}
    properties:
      - {name: amount, logicalType: string}
