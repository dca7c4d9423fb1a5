//! Finds this machine's address on the classroom's network.

use std::fs;
use std::net::{IpAddr, Ipv4Addr};

/// How the names of bridges to containers, and of VPNs, begin on Linux and macOS.
const VIRTUAL: [&str; 11] =
    ["br-", "bridge", "docker", "lxc", "tap", "tun", "utun", "veth", "virbr", "vmnet", "wg"];

/// This machine's IPv4 addresses but for loopback, the likeliest for a class first.
pub(super) fn local_addresses() -> Vec<Ipv4Addr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let addresses = interfaces.iter().filter_map(|interface| match interface.ip() {
        IpAddr::V4(address) => Some((interface.name.as_str(), address)),
        IpAddr::V6(_) => None,
    });
    // Only Linux has this file. Without it, the order is a worse guess.
    rank(addresses, &fs::read_to_string("/proc/net/route").unwrap_or_default())
}

/// A phone can't reach a container's bridge or a VPN. Of the rest, prefer the way to the world.
fn rank<'a>(addresses: impl Iterator<Item = (&'a str, Ipv4Addr)>, routes: &str) -> Vec<Ipv4Addr> {
    let to_the_world: Vec<_> = routes.lines().filter_map(interface_of_default_route).collect();
    let mut addresses: Vec<_> = addresses.filter(|(_, address)| !address.is_loopback()).collect();
    addresses.sort_by_key(|(interface, address)| {
        let is_virtual = VIRTUAL.iter().any(|prefix| interface.starts_with(prefix));
        (is_virtual, !to_the_world.contains(interface), address.is_link_local(), *address)
    });
    addresses.dedup_by_key(|(_, address)| *address);
    addresses.into_iter().map(|(_, address)| address).collect()
}

fn interface_of_default_route(line: &str) -> Option<&str> {
    let mut fields = line.split_whitespace();
    let (interface, mask) = (fields.next()?, fields.nth(6)?);
    (mask == "00000000").then_some(interface)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wifi_comes_before_a_cable_a_vpn_and_a_container_bridge() {
        let addresses = [
            ("tun0", "10.8.0.2"),
            ("lo", "127.0.0.1"),
            ("docker0", "172.17.0.1"),
            ("eth0", "192.168.0.9"),
            ("wlan0", "192.168.1.23"),
        ];
        let ranked = |routes| -> Vec<_> {
            let parsed = addresses.iter().map(|(name, text)| (*name, text.parse().unwrap()));
            rank(parsed, routes).iter().map(Ipv4Addr::to_string).collect()
        };
        let routes = "Iface Destination Gateway Flags RefCnt Use Metric Mask\n\
            tun0 00000000 0100080A 0003 0 0 50 00000000\n\
            wlan0 00000000 0101A8C0 0003 0 0 600 00000000\n\
            eth0 0000A8C0 00000000 0001 0 0 0 00FFFFFF\n";
        assert_eq!(ranked(routes), ["192.168.1.23", "192.168.0.9", "10.8.0.2", "172.17.0.1"]);
        assert_eq!(ranked(""), ["192.168.0.9", "192.168.1.23", "10.8.0.2", "172.17.0.1"]);
    }
}
