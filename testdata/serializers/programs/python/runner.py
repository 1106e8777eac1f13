import sys
from importlib import import_module

from kafka import KafkaProducer

for line in sys.stdin:
    name, _, event = line.rstrip("\n").partition("\t")
    unit = import_module(f"{name}.sample")
    if not event:
        producer = KafkaProducer()
        unit.write(producer)
        print("\t".join(producer.sent))
        continue
    try:
        unit.read(event)
        print("ok")
    except Exception as refusal:
        print(type(refusal).__name__)
