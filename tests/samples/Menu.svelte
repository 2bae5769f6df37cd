<script>
  import Item from "./Item.svelte";
  const close = () => {
    hide();
  };
</script>

{#each menuItems as item}
  <Item on:pick={closeMenu} />
{/each}
