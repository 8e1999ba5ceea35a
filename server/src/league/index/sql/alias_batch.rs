//! Notes which names a batch of ledger entries uses, so that a player's rows are written once for many games.

use std::rc::Rc;

use anyhow::Result;
use foldhash::HashMap;

use super::IndexTransaction;
use super::meetings::short_key;
use crate::store::ledger::FactNumber;

/// The player who has a name.
#[derive(Clone)]
pub(super) struct Owner {
    pub(super) player_key: Rc<str>,
    /// The key as the table `opponents` has it.
    pub(super) short_key: i64,
}

/// A run of ledger entries that use one name in the same way. Together they have the effect of the last alone.
struct Uses {
    alias: Rc<str>,
    always_public: bool,
    last: FactNumber,
}

pub(super) struct AliasBatch<'a> {
    tx: &'a IndexTransaction<'a>,
    owners: HashMap<Rc<str>, Owner>,
    /// Each player's latest uses of a name, which are not written yet.
    uses: HashMap<Rc<str>, Uses>,
}

impl<'a> AliasBatch<'a> {
    pub(super) fn new(tx: &'a IndexTransaction<'a>) -> Self {
        Self { tx, owners: HashMap::default(), uses: HashMap::default() }
    }

    /// Finds the player who is stored under the ledger key `alias`, unless they have been erased.
    pub(super) fn owner(&mut self, alias: &str) -> Result<Option<Owner>> {
        if let Some(owner) = self.owners.get(alias) {
            return Ok(Some(owner.clone()));
        }
        let Some(key) = self.tx.player_key_of_alias(alias)? else { return Ok(None) };
        let owner = Owner { short_key: short_key(&key), player_key: key.into() };
        self.owners.insert(alias.into(), owner.clone());
        Ok(Some(owner))
    }

    /// Notes that ledger entry `number` is the latest to use the name under the key `alias`, and returns its owner.
    /// The name becomes public if it is the player's first, or first typed one, or if `always_public`. In release
    /// 0.2.0 every use made a name public, so its entries still do.
    pub(super) fn mark_used(
        &mut self,
        number: FactNumber,
        alias: &str,
        always_public: bool,
    ) -> Result<Option<Owner>> {
        let Some(owner) = self.owner(alias)? else { return Ok(None) };
        match self.uses.get_mut(&owner.player_key) {
            Some(uses) if *uses.alias == *alias && uses.always_public == always_public => {
                uses.last = number;
            }
            _ => {
                self.save_player(&owner.player_key)?;
                let uses = Uses { alias: alias.into(), always_public, last: number };
                self.uses.insert(owner.player_key.clone(), uses);
            }
        }
        Ok(Some(owner))
    }

    /// Makes the name under the key `alias` public. A chosen name counts as typed, even if it looks like a default.
    pub(super) fn make_public(&mut self, number: FactNumber, alias: &str) -> Result<()> {
        self.tx.execute("UPDATE aliases SET typed = 1 WHERE alias = ?", [alias])?;
        self.mark_used(number, alias, true).map(drop)
    }

    /// Forgets the names of a player who is being erased.
    pub(super) fn forget(&mut self, player_key: &str) -> Result<()> {
        let sql = "SELECT alias FROM aliases WHERE player_key = ?";
        for alias in self.tx.select_values::<String>(sql, [player_key])? {
            self.owners.remove(&*alias);
        }
        self.uses.remove(player_key);
        Ok(())
    }

    pub(super) fn rows_held(&self) -> usize {
        self.owners.len() + self.uses.len()
    }

    pub(super) fn save(self) -> Result<()> {
        self.uses.values().try_for_each(|uses| self.write(uses))
    }

    fn save_player(&mut self, player_key: &str) -> Result<()> {
        self.uses.remove(player_key).map_or(Ok(()), |uses| self.write(&uses))
    }

    fn write(&self, Uses { alias, always_public, last }: &Uses) -> Result<()> {
        const MARK: &str = "UPDATE aliases SET used = iif(assigned, 1, ?) WHERE alias = ?";
        const PUBLISH: &str = "INSERT INTO public_names
            SELECT player_key, fact, typed FROM aliases WHERE alias = ?
            ON CONFLICT DO UPDATE SET fact = excluded.fact, typed = excluded.typed
            WHERE ? OR excluded.typed > typed";
        self.tx.execute(MARK, (last, alias))?;
        self.tx.execute(PUBLISH, (alias, always_public))
    }
}
