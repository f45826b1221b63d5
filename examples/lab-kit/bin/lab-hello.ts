console.log(`Hello from the lab, ${process.argv[2] ?? "world"}.`);
