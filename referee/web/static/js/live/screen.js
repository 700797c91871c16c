export async function openScreen(address) {}
