//! What a score must come with to be compared, and the machine's sensors.

use std::time::SystemTime;

use bytesize::ByteSize;
use serde::Serialize;
use sysinfo::{Components, CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use crate::machine;
use crate::simd::Simd;
use crate::wording::plural;

#[derive(Clone, Debug)]
pub struct Machine {
    pub cpu: String,
    pub cores: usize,
    pub instruction_sets: Vec<Simd>,
    pub program: &'static str,
    pub compiler: &'static str,
    pub hardware: Hardware,
}

/// Its fields are keys of the JSON. Each is empty where the system does not give it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Hardware {
    pub cpu_family: Option<u8>,
    pub cpu_model: Option<u8>,
    /// That of the fastest core, when the run began.
    pub clock_mhz: Option<u64>,
    /// One data cache of each level, from the first.
    pub cache_bytes: Vec<u64>,
    pub memory_bytes: Option<u64>,
    pub system: Option<String>,
    /// In RFC 3339.
    pub date: String,
}

impl Machine {
    pub fn this_one() -> Self {
        let ram = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
        let name = System::long_os_version();
        let hardware = Hardware {
            clock_mhz: clocks_mhz().into_iter().flatten().max(),
            memory_bytes: Some(System::new_with_specifics(ram).total_memory()).filter(|&it| it > 0),
            system: name.map(|name| format!("{name}, {}", System::cpu_arch())),
            date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            ..Hardware::of_the_cpu()
        };
        Self {
            cpu: machine::cpu_model(),
            cores: machine::usable_cpus(),
            instruction_sets: Simd::available(),
            program: machine::PROGRAM,
            compiler: env!("QUEENS_RUSTC"),
            hardware,
        }
    }

    /// Virtual machines give many different CPUs one name, so this adds the family and the model.
    pub fn name_of_cpu(cpu: &str, family: Option<u64>, model: Option<u64>) -> String {
        let numbered = |(family, model)| format!("{cpu} (family {family}, model {model})");
        family.zip(model).map_or(cpu.into(), numbered)
    }

    pub fn cpu_in_full(&self) -> String {
        let Hardware { cpu_family, cpu_model, .. } = self.hardware;
        Self::name_of_cpu(&self.cpu, cpu_family.map(u64::from), cpu_model.map(u64::from))
    }

    /// A line for the CPU, one for the memory and the system, and one for the program.
    pub fn lines(&self) -> [String; 3] {
        let Hardware { clock_mhz, cache_bytes, memory_bytes, system, date, .. } = &self.hardware;
        let joined =
            |parts: &[Option<String>]| Vec::from_iter(parts.iter().flatten().cloned()).join(", ");
        let cache = |(level, &bytes)| Some(format!("L{level} {}", ByteSize(bytes)));
        let mut cpu = vec![Some(self.cpu_in_full()), clock_mhz.map(|mhz| format!("{mhz} MHz"))];
        cpu.extend((1..).zip(cache_bytes).map(cache));
        let memory = memory_bytes.map(|bytes| format!("{} of memory", ByteSize(bytes)));
        [
            joined(&cpu),
            joined(&[Some(plural(self.cores, "usable core")), memory, system.clone()]),
            format!("{}, {}, {date}", self.program, self.compiler),
        ]
    }
}

impl Hardware {
    #[cfg(target_arch = "x86_64")]
    fn of_the_cpu() -> Self {
        use raw_cpuid::{CacheParameter, CacheType, CpuId};

        let cpu = CpuId::new();
        let holds_data = |cache: &CacheParameter| cache.cache_type() != CacheType::Instruction;
        let bytes = |cache: CacheParameter| {
            let ways = cache.associativity() * cache.physical_line_partitions();
            (ways * cache.coherency_line_size() * cache.sets()) as u64
        };
        let caches = cpu.get_cache_parameters().into_iter().flatten();
        Self {
            cpu_family: cpu.get_feature_info().map(|it| it.family_id()),
            cpu_model: cpu.get_feature_info().map(|it| it.model_id()),
            cache_bytes: caches.filter(holds_data).map(bytes).collect(),
            ..Self::default()
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn of_the_cpu() -> Self {
        Self::default()
    }
}

/// For each CPU of the system.
pub fn clocks_mhz() -> Vec<Option<u64>> {
    let clocks = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing().with_frequency());
    let system = System::new_with_specifics(clocks);
    system.cpus().iter().map(|cpu| Some(cpu.frequency()).filter(|&mhz| mhz > 0)).collect()
}

/// That of the CPU's hottest sensor.
pub fn celsius() -> Option<f32> {
    let sensors = Components::new_with_refreshed_list();
    hottest_of_the_cpu(sensors.iter().filter_map(|it| Some((it.label(), it.temperature()?))))
}

fn hottest_of_the_cpu<'a>(sensors: impl Iterator<Item = (&'a str, f32)>) -> Option<f32> {
    let is_the_cpus = |&(label, celsius): &(&str, f32)| {
        let words = ["cpu", "coretemp", "k10temp", "zenpower", "tctl", "tdie", "package"];
        celsius.is_finite() && words.iter().any(|word| label.to_lowercase().contains(word))
    };
    sensors.filter(is_the_cpus).map(|(_, celsius)| celsius).reduce(f32::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_temperature_is_the_cpus_and_no_other_parts() {
        let sensors = [("nvme Composite", 90.0), ("k10temp Tctl", 71.5), ("coretemp Core 3", 64.0)];
        assert_eq!(hottest_of_the_cpu(sensors.into_iter()), Some(71.5));
        assert_eq!(hottest_of_the_cpu(sensors.into_iter().take(1)), None);
    }
}
