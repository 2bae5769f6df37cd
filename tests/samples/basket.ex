defmodule Shop.Basket do
  @moduledoc "A basket."
  alias Shop.{LineItem, Tax}

  @doc "The sum."
  @spec total(list) :: integer
  def total([]), do: 0

  def total(items) when is_list(items) do
    Tax.add(%LineItem{})
  end

  defp zero, do: 0
end
