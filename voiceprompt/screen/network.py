"""Finds this computer's address on the local network, without sending anything."""

from ipaddress import IPv4Address, IPv4Network

from voiceprompt.base.errors import BadInput, Unavailable

# Likeliest first: home routers, offices, and then the range that containers also use.
_PRIVATE = tuple(map(IPv4Network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))
_ALSO_LOCAL = tuple(map(IPv4Network, ("127.0.0.0/8", "100.64.0.0/10")))  # loopback, mesh VPNs
_VIRTUAL = ("docker", "br-", "bridge", "veth", "vir", "vmnet", "vmware", "vbox", "hyper-v", "lx")
_TUNNELS = ("tun", "utun", "wg")


def private_addresses() -> list[str]:
    return [address for _, address in _adapters() if _is_local(IPv4Address(address))]


def local_address() -> str:
    """The one that a phone is likeliest to reach."""
    ranked = [
        (name.lower().startswith(_VIRTUAL + _TUNNELS), rank, address)
        for name, address in _adapters()
        for rank, network in enumerate(_PRIVATE)
        if IPv4Address(address) in network
    ]
    if not ranked:
        raise Unavailable("This computer is on no local network. Join the phone's Wi-Fi.")
    return min(ranked)[-1]


def checked_address(address: str) -> str:
    """Refuses an address that the internet could reach."""
    try:
        parsed = IPv4Address(address.strip())
    except ValueError:
        raise BadInput(f"{address!r} is not an IPv4 address such as 192.168.1.20.") from None
    if not _is_local(parsed):
        raise BadInput(f"{parsed} is not a private address. Give one on your local network.")
    return str(parsed)


def _adapters() -> list[tuple[str, str]]:
    """Each adapter's name and IPv4 address."""
    import ifaddr

    adapters = ifaddr.get_adapters()
    return [(a.nice_name, ip.ip) for a in adapters for ip in a.ips if isinstance(ip.ip, str)]


def _is_local(address: IPv4Address) -> bool:
    return any(address in network for network in _PRIVATE + _ALSO_LOCAL)
