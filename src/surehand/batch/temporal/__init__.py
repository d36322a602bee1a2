"""Rows on several machines. Temporal queues them, and its history is the record of what may have been sent."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from surehand.errors import SurehandError, UsageError

try:
    from temporalio.client import Client
    from temporalio.envconfig import ClientConfig
    from temporalio.runtime import LoggingConfig, Runtime, TelemetryConfig
    from temporalio.service import RPCError
except ModuleNotFoundError:
    raise UsageError("Temporal needs an extra: pip install 'surehand[temporalio]'") from None


@dataclass(frozen=True)
class Server:
    address: str
    queue: str
    namespace: str | None = None
    tls: bool = False


async def connect(server: Server) -> Client:
    """Keys and certificates come from Temporal's own variables and profiles."""
    from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest

    try:
        config = ClientConfig.load_client_connect_config()
        config["target_host"] = server.address
        config["namespace"] = server.namespace or config.get("namespace") or "default"
        if server.tls:
            config["tls"] = config.get("tls") or True
        runtime = Runtime(telemetry=TelemetryConfig(logging=LoggingConfig(filter="error")))
        client = await Client.connect(**config, runtime=runtime)
        await client.workflow_service.describe_namespace(DescribeNamespaceRequest(namespace=client.namespace))
    except (RuntimeError, ValueError, OSError, RPCError) as problem:
        raise UsageError(
            f"Temporal at {server.address} cannot be used. Check the address (HOST:PORT), --namespace, --tls and the "
            f"TEMPORAL_ variables. It said: {problem!s:.300}"
        ) from None
    return client


@contextmanager
def reaching(server: Server) -> Iterator[None]:
    try:
        yield
    except RPCError as problem:
        raise SurehandError(f"Temporal at {server.address} failed: {problem!s:.300}") from None
