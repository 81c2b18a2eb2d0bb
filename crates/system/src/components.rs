//! Strongly connected components, by Tarjan's algorithm on a stack of its own.

const UNVISITED: u32 = u32::MAX - 1;
const OUTSIDE: u32 = u32::MAX;

/// Splits sets of the nodes of one graph into components.
pub struct Splitter {
    /// For each node, the least place on the stack that it is known to reach, or one of the two marks.
    lowest: Vec<u32>,
}

impl Splitter {
    /// For a graph whose nodes with edges are numbered below this.
    pub fn new(nodes: usize) -> Self {
        Splitter { lowest: vec![OUTSIDE; nodes] }
    }

    /// Visits each component of the part of a graph among these nodes, after all that it leads to.
    /// `successor` gives where a node's edge of some number leads, if it has that many.
    pub fn split(
        &mut self,
        nodes: &[u32],
        successor: impl Fn(u32, usize) -> Option<u32>,
        mut visit: impl FnMut(&[u32]),
    ) {
        let lowest = &mut self.lowest;
        nodes.iter().for_each(|&node| lowest[node as usize] = UNVISITED);
        let (mut stack, mut path) = (Vec::new(), Vec::<(u32, u32, u32)>::new());
        let mut roots = nodes.iter().copied();
        loop {
            let next = match path.last() {
                Some(&(node, _, taken)) => successor(node, taken as usize),
                None => match roots.find(|&root| lowest[root as usize] == UNVISITED) {
                    None => return,
                    root => root,
                },
            };
            match (next.map(|next| (next, lowest.get(next as usize).copied().unwrap_or(OUTSIDE))), path.last_mut()) {
                (Some((next, UNVISITED)), _) => {
                    lowest[next as usize] = stack.len() as u32;
                    path.push((next, stack.len() as u32, 0));
                    stack.push(next);
                }
                (Some((_, reached)), Some((node, _, taken))) => {
                    lowest[*node as usize] = lowest[*node as usize].min(reached);
                    *taken += 1;
                }
                _ => {
                    if let Some((node, place, _)) = path.pop()
                        && lowest[node as usize] == place
                    {
                        let members = &stack[place as usize..];
                        members.iter().for_each(|&member| lowest[member as usize] = OUTSIDE);
                        visit(members);
                        stack.truncate(place as usize);
                    }
                }
            }
        }
    }
}
