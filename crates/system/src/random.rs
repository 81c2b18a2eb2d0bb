//! The random numbers of one agent. The generator is the one that Java specifies, so a seed gives what it gives in Jason.

const MULTIPLIER: u64 = 0x5_deec_e66d;
const MASK: u64 = (1 << 48) - 1;

#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Random(u64);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Random((seed ^ MULTIPLIER) & MASK)
    }

    /// The stream of the agent with this name. Near seeds and names give unrelated streams.
    pub(crate) fn of_agent(seed: u64, name: &str) -> Self {
        let stir = |state: u64, input: u64| {
            let product = (state ^ input).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            product ^ product >> 29
        };
        Random::new(stir(name.bytes().map(u64::from).fold(stir(0, seed), stir), 0))
    }

    /// The generator's state, for an encoding.
    pub(crate) fn to_bytes(self) -> [u8; 8] {
        self.0.to_le_bytes()
    }

    fn bits(&mut self, count: u32) -> u64 {
        self.0 = self.0.wrapping_mul(MULTIPLIER).wrapping_add(11) & MASK;
        self.0 >> (48 - count)
    }

    /// From 0 up to 1.
    pub(crate) fn fraction(&mut self) -> f64 {
        (self.bits(26) << 27 | self.bits(27)) as f64 / (1u64 << 53) as f64
    }

    /// From 0 up to `count`, which is not zero.
    pub(crate) fn below(&mut self, count: u32) -> u32 {
        let count = u64::from(count);
        loop {
            let bits = self.bits(31);
            if count.is_power_of_two() {
                return ((count * bits) >> 31) as u32;
            }
            // The last, partial run of `count` values would favour the small ones.
            if bits - bits % count + count <= 1 << 31 {
                return (bits % count) as u32;
            }
        }
    }
}
