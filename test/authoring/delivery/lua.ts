import fengari from 'fengari';

const { lua, lauxlib, lualib, to_luastring } = fengari;

function push(state, value): void {
  if (typeof value === 'string') lua.lua_pushstring(state, to_luastring(value));
  else if (typeof value === 'number') lua.lua_pushnumber(state, value);
  else if (typeof value === 'boolean') lua.lua_pushboolean(state, value);
  else if (value === null || value === undefined) lua.lua_pushnil(state);
  else {
    lua.lua_checkstack(state, 3);
    lua.lua_newtable(state);
    for (const [key, child] of Object.entries(value)) {
      push(state, Array.isArray(value) ? Number(key) + 1 : key);
      push(state, child);
      lua.lua_settable(state, -3);
    }
  }
}

/** Runs a health script as Argo CD does: with `obj`, and without the string and math libraries. */
export function runHealth(script: string, object: object): { status: string; message?: string } {
  const state = lauxlib.luaL_newstate();
  lauxlib.luaL_requiref(state, to_luastring('table'), lualib.luaopen_table, 1);
  lauxlib.luaL_requiref(state, to_luastring('_G'), lualib.luaopen_base, 1);
  push(state, object);
  lua.lua_setglobal(state, to_luastring('obj'));
  if (lauxlib.luaL_dostring(state, to_luastring(script))) throw new Error(lua.lua_tojsstring(state, -1));
  const field = (name: string) => {
    lua.lua_getfield(state, -1, to_luastring(name));
    const text = lua.lua_isnil(state, -1) ? undefined : lua.lua_tojsstring(state, -1);
    lua.lua_pop(state, 1);
    return text;
  };
  return { status: field('status'), message: field('message') };
}
