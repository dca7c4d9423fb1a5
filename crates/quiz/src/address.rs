//! Finds this machine's address on the classroom's network, from the kernel's routing tables.

use std::fs;
use std::net::Ipv4Addr;

/// This machine's IPv4 addresses but for loopback, the likeliest for a class first.
pub(super) fn local_addresses() -> Vec<Ipv4Addr> {
    let read = |path| fs::read_to_string(path).unwrap_or_default();
    rank(&read("/proc/net/fib_trie"), &read("/proc/net/route"))
}

struct Route<'a> {
    interface: &'a str,
    network: u32,
    mask: u32,
}

fn rank(trie: &str, route_table: &str) -> Vec<Ipv4Addr> {
    let routes: Vec<_> = route_table.lines().filter_map(parse_route).collect();
    let mut addresses: Vec<Ipv4Addr> = (trie.lines().zip(trie.lines().skip(1)))
        .filter(|(_, kind)| kind.contains("/32 host LOCAL"))
        .filter_map(|(leaf, _)| leaf.split_whitespace().last()?.parse().ok())
        .filter(|address: &Ipv4Addr| !address.is_loopback())
        .collect();
    addresses.sort_by_key(|address| (unlikelihood(*address, &routes), *address));
    addresses.dedup();
    addresses
}

/// A phone can't reach a container's bridge or a VPN. Of the rest, prefer the way to the world.
fn unlikelihood(address: Ipv4Addr, routes: &[Route]) -> u8 {
    const VIRTUAL: [&str; 8] = ["docker", "br-", "virbr", "veth", "lxc", "tun", "tap", "wg"];
    let own = routes.iter().filter(|route| address.to_bits() & route.mask == route.network);
    let Some(own) = own.filter(|route| route.mask != 0).max_by_key(|route| route.mask) else {
        return 2;
    };
    if VIRTUAL.iter().any(|prefix| own.interface.starts_with(prefix)) {
        return 3;
    }
    u8::from(!routes.iter().any(|route| route.mask == 0 && route.interface == own.interface))
}

fn parse_route(line: &str) -> Option<Route<'_>> {
    let fields: Vec<_> = line.split_whitespace().collect();
    let number =
        |column: usize| u32::from_str_radix(fields.get(column)?, 16).ok().map(u32::from_be);
    Some(Route { interface: fields.first()?, network: number(1)?, mask: number(7)? })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wifi_comes_before_a_cable_a_vpn_and_a_container_bridge() {
        let leaves = ["10.8.0.2", "127.0.0.1", "172.17.0.1", "192.168.0.9", "192.168.1.23"];
        let trie = leaves.map(|leaf| format!("  |-- {leaf}\n     /32 host LOCAL\n")).concat();
        let trie = format!("Main:\n{trie}  |-- 192.168.1.255\n /32 link BROADCAST\nLocal:\n{trie}");
        let routes = "Iface Destination Gateway Flags RefCnt Use Metric Mask\n\
            tun0 00000000 0100080A 0003 0 0 50 00000000\n\
            wlan0 00000000 0101A8C0 0003 0 0 600 00000000\n\
            tun0 0000080A 00000000 0001 0 0 0 00FFFFFF\n\
            docker0 000011AC 00000000 0001 0 0 0 0000FFFF\n\
            eth0 0000A8C0 00000000 0001 0 0 0 00FFFFFF\n\
            wlan0 0001A8C0 00000000 0001 0 0 600 00FFFFFF\n";
        let ranked: Vec<_> = rank(&trie, routes).iter().map(Ipv4Addr::to_string).collect();
        assert_eq!(ranked, ["192.168.1.23", "192.168.0.9", "10.8.0.2", "172.17.0.1"]);
        for cut in 0..routes.len() {
            assert_eq!(rank(&trie, &routes[..cut]).len(), 4);
        }
    }
}
