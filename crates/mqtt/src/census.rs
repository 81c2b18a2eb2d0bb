//! How this host differs from what the project says of it, for a host that has missed the changes.

use std::collections::BTreeMap;

use conatus_system::News;

#[derive(Default)]
pub(crate) struct Census {
    /// Whether each agent has joined or left.
    agents: BTreeMap<String, bool>,
    /// For each provider and service, the number of its offer.
    offers: BTreeMap<String, BTreeMap<String, u64>>,
    offers_made: u64,
}

impl Census {
    pub(crate) fn note(&mut self, news: &News) {
        match news {
            News::Joined(agent) | News::Left(agent) => {
                self.offers.remove(agent);
                // An agent joins and leaves by turns, so the two cancel.
                if self.agents.remove(agent).is_none() {
                    self.agents.insert(agent.clone(), matches!(news, News::Joined(_)));
                }
            }
            News::Service { name, provider, offered: true } => {
                self.offers_made += 1;
                self.offers.entry(provider.clone()).or_default().entry(name.clone()).or_insert(self.offers_made);
            }
            News::Service { name, provider, .. } => _ = self.offers.get_mut(provider).map(|names| names.remove(name)),
            _ => {}
        }
    }

    /// News that brings any host up to date.
    pub(crate) fn summary(&self) -> Vec<News> {
        let mut news = vec![News::Reset];
        let change =
            |(agent, &has_joined): (&String, _)| if has_joined { News::Joined } else { News::Left }(agent.clone());
        news.extend(self.agents.iter().map(change));
        let mut offers = BTreeMap::new();
        for (provider, names) in &self.offers {
            let offer = |name: &String| News::Service { name: name.clone(), provider: provider.clone(), offered: true };
            offers.extend(names.iter().map(|(name, number)| (number, offer(name))));
        }
        news.extend(offers.into_values());
        news
    }
}
