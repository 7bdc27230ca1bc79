import { COMPARE_CRAWLS_LUA } from '../pair/crawl.js';

/**
 * Changes the sample atomically. KEYS[1] is the prefix of its keys; ARGV is the capacity, then a JSON header and a
 * pair's JSON for each change. Users' strings appear in headers and key names only as hashes.
 *
 * A group is a source or a category, and a cell is the pairs of one source in one category.
 *   :state      hash   format, id, added, removed, places
 *   :pairs      hash   entry -> the pair
 *   :entries    hash   entry -> its header
 *   :keys       zset   message key .. entry, ordered by name, to find what a tombstone removes
 *   :groups     zset   group -> places taken
 *   :group:G    zset   cell -> places taken, less a fraction so that the older of two equal cells ranks higher
 *   :cells      hash   cell -> places taken
 *   :cell:C     zset   entry -> priority
 *   :floors     hash   cell -> the priority of the entry that it last gave up for room
 *   :excluded   hash   source's group -> its name
 */
export const SAMPLE_SCRIPT = `
local call, at = redis.call, KEYS[1] .. ':'
local capacity = tonumber(ARGV[1])

${COMPARE_CRAWLS_LUA}

local function resize(entry, by)
  local cell = entry.source .. entry.category
  call('HINCRBY', at .. 'state', 'places', by)
  local places = call('HINCRBY', at .. 'cells', cell, by)
  if places == 0 then
    call('HDEL', at .. 'cells', cell)
    call('HDEL', at .. 'floors', cell)
  end
  local lowest = call('ZRANGE', at .. 'cell:' .. cell, 0, 0, 'WITHSCORES')[2]
  for _, group in ipairs({ entry.source, entry.category }) do
    if tonumber(call('ZINCRBY', at .. 'groups', by, group)) == 0 then call('ZREM', at .. 'groups', group) end
    if places == 0 then call('ZREM', at .. 'group:' .. group, cell)
    else call('ZADD', at .. 'group:' .. group, places - lowest / 1e6, cell) end
  end
end

local function find(id)
  local header = call('HGET', at .. 'entries', id)
  return header and cjson.decode(header)
end

local function drop(entry)
  call('HDEL', at .. 'pairs', entry.id)
  call('HDEL', at .. 'entries', entry.id)
  call('ZREM', at .. 'keys', entry.key .. entry.id)
  call('ZREM', at .. 'cell:' .. entry.source .. entry.category, entry.id)
  resize(entry, -entry.places)
end

local function remove(entry)
  if not entry then return end
  drop(entry)
  call('HINCRBY', at .. 'state', 'removed', 1)
end

local function largest(key) return call('ZREVRANGE', at .. key, 0, 0)[1] end

local function weakest(group)
  local cell = largest('group:' .. group)
  return cell and find(call('ZRANGE', at .. 'cell:' .. cell, 0, 0)[1])
end

-- On a busy topic most pairs would be dropped again as soon as they were added, which takes ten times as long as this.
local function hasNoChance(entry)
  local floor = call('HGET', at .. 'floors', entry.source .. entry.category)
  return floor and entry.priority < tonumber(floor) and tonumber(call('HGET', at .. 'state', 'places')) >= capacity
end

local function put(entry, header, pair)
  if call('HEXISTS', at .. 'excluded', entry.source) == 1 then return end
  local old = find(entry.id)
  if old and (entry.seed or compareCrawls(entry.crawledAt, old.crawledAt) < 0) then return end
  if old then drop(old) elseif hasNoChance(entry) then return end
  call('HSET', at .. 'pairs', entry.id, pair)
  call('HSET', at .. 'entries', entry.id, header)
  call('ZADD', at .. 'keys', 0, entry.key .. entry.id)
  call('ZADD', at .. 'cell:' .. entry.source .. entry.category, entry.priority, entry.id)
  resize(entry, entry.places)
  -- A lowered capacity is reached a little at a time, so that Redis is never blocked for long.
  for _ = 1, entry.places + 10 do
    if tonumber(call('HGET', at .. 'state', 'places')) <= capacity then break end
    local loser = weakest(largest('groups'))
    call('HSET', at .. 'floors', loser.source .. loser.category, loser.priority)
    drop(loser)
  end
  if not (old and old.content == entry.content) and find(entry.id) then call('HINCRBY', at .. 'state', 'added', 1) end
end

for i = 2, #ARGV, 2 do
  local change = cjson.decode(ARGV[i])
  if change.op == 'put' then
    put(change, ARGV[i], ARGV[i + 1])
  elseif change.op == 'remove' then
    remove(find(change.id))
  elseif change.op == 'tombstone' then
    for _, name in ipairs(call('ZRANGEBYLEX', at .. 'keys', '[' .. change.key, '(' .. change.key .. '~')) do
      remove(find(name:sub(#change.key + 1)))
    end
    remove(find(change.key))
  elseif change.op == 'purge' then
    for purged = 0, change.most - 1 do
      local entry = weakest(change.source)
      if not entry then return purged end
      remove(entry)
    end
    return change.most
  end
end
return 0
`;
