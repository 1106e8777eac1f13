"""Charges for each parcel by its weight."""

from nats.aio.client import Client
from nats.aio.msg import Msg
from pydantic import BaseModel


class Weighing(BaseModel):
    parcel_id: str
    kilos: int


async def charge(message: Msg) -> None:
    weighing = Weighing.model_validate_json(message.data)
    print(weighing.parcel_id, weighing.kilos)


async def start(client: Client) -> None:
    await client.subscribe("parcels.weighed.v1", cb=charge)
